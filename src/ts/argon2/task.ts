// Argon2 as a task of the pool: the kernel's calls, cut into short steps.
import { allocate, type Bytes, wipe } from '../common/bytes.js';
import type { Crew, Host, Run, Steps, Task } from '../pool/task.js';
import { addressType, type Machine } from '../wasm/arena.js';
import { RESERVED_KIB } from '../wasm/layout.js';
import {
  type Argon2Kernel,
  LANES_AT_ONCE,
  SLICES,
  STATE,
  stackTop,
  WINDOW,
  WINDOW_BYTES,
} from './kernel.js';
import { type Argon2Parameters, VARIANTS } from './parameters.js';

/** A multiple of 128, as `argon2_fill` requires. */
const BLOCKS_PER_STEP = 512;
const MAX_PIECES = 16;
const WIPED_BLOCKS_PER_STEP = 4096;

/** A smaller matrix stays in the caches, so there is little waiting for a pair of lanes to share. */
const MIN_PAIRED_KIB = 32_768;

export function segmentBlocks({ memoryKiB, parallelism }: Argon2Parameters): number {
  return Math.floor(memoryKiB / (SLICES * parallelism));
}

/**
 * Fills the matrix, and wipes all of it but the last blocks, from which the tag comes.
 *
 * A round of the schedule is a slice; in one more, the threads share the wiping. A lane of the
 * schedule is a pair of Argon2's, if that leaves one for each thread. Where they outnumber the
 * threads, segments come in pieces, so that a faster core can do more of each slice.
 */
function fill(parameters: Argon2Parameters, kernel: Argon2Kernel, crew: Crew): Steps<void> {
  const { memoryKiB, passes, parallelism } = parameters;
  const { seats } = crew;
  const state = addressType(memoryKiB)(STATE);
  const blocks = segmentBlocks(parameters);
  const isPaired = memoryKiB >= MIN_PAIRED_KIB && parallelism >= LANES_AT_ONCE * seats;
  const together = isPaired ? LANES_AT_ONCE : 1;
  const lanes = Math.ceil(parallelism / together);
  const mostPieces = seats > 1 && lanes > seats ? MAX_PIECES : 1;
  const pieceBlocks = Math.ceil(blocks / mostPieces / BLOCKS_PER_STEP) * BLOCKS_PER_STEP;
  const shape = { rounds: passes * SLICES + 1, lanes, pieces: Math.ceil(blocks / pieceBlocks) };

  return crew.deal(shape, function* (round, group, piece) {
    const pass = Math.floor(round / SLICES);
    const lane = group * together;
    const count = Math.min(together, parallelism - lane);
    const start = piece * pieceBlocks;
    const stop = Math.min(start + pieceBlocks, blocks);
    for (let first = start; first < stop; first += BLOCKS_PER_STEP) {
      const end = Math.min(first + BLOCKS_PER_STEP, stop);
      const wipeEnd = Math.min(SLICES * end, SLICES * blocks - 1); // Not the lane's last block.
      if (pass < passes) kernel.argon2_fill(state, pass, round % SLICES, lane, count, first, end);
      else kernel.argon2_wipe_blocks(state, lane, count, SLICES * first, wipeEnd);
      yield (end - start) / (stop - start);
    }
  });
}

/** The kernel, on the stack of a seat. */
function takeSeat({ exports }: Machine, memoryKiB: number, seat: number): Argon2Kernel {
  const kernel = exports as unknown as Argon2Kernel;
  kernel.__stack_pointer.value = addressType(memoryKiB)(stackTop(seat));
  return kernel;
}

function start(parameters: Argon2Parameters, inputs: readonly Bytes[], host: Host): Run {
  const { variant, version, memoryKiB, passes, parallelism, outputLength } = parameters;
  const toAddress = addressType(memoryKiB);
  const state = toAddress(STATE);
  const tag = allocate(host.call, outputLength);
  const machine = host.open();
  const window = new Uint8Array(machine.memory.buffer, WINDOW, WINDOW_BYTES);
  const kernel = takeSeat(machine, memoryKiB, 0);
  let written = 0;

  function* work(): Steps<Bytes> {
    const type = VARIANTS.indexOf(variant);
    kernel.argon2_init(
      state,
      toAddress(RESERVED_KIB * 1024),
      parallelism,
      outputLength,
      memoryKiB,
      passes,
      version,
      type,
    );
    for (const input of inputs) {
      kernel.argon2_announce(state, input.length);
      for (let at = 0; at < input.length; at += WINDOW_BYTES) {
        const piece = input.subarray(at, at + WINDOW_BYTES);
        window.set(piece);
        kernel.argon2_absorb(state, toAddress(WINDOW), piece.length);
        yield;
      }
    }
    kernel.argon2_start(state);
    yield* fill(parameters, kernel, host);

    while (written < outputLength) {
      yield;
      const length = kernel.argon2_squeeze(state, toAddress(WINDOW), WINDOW_BYTES);
      tag.set(window.subarray(0, length), written);
      written += length;
    }
    return tag;
  }

  function* cleanUp(): Generator<undefined> {
    if (written < outputLength) {
      wipe(tag.subarray(0, written));
      yield* host.recall();
      for (let lane = 0; lane < parallelism; lane++) {
        for (let first = 0; first < memoryKiB / parallelism; first += WIPED_BLOCKS_PER_STEP) {
          kernel.argon2_wipe_blocks(state, lane, 1, first, first + WIPED_BLOCKS_PER_STEP);
          yield;
        }
      }
    }
    kernel.wipe(state, toAddress(stackTop(host.seats - 1) - STATE));
  }

  return { work: work(), cleanUp: cleanUp() };
}

export const argon2Task: Task<Argon2Parameters> = { name: 'argon2', start };

/** Apart from the task, since only a worker needs it. A single lane cannot be shared. */
export function helpArgon2(
  parameters: Argon2Parameters,
  machine: Machine,
  seat: number,
  crew: Crew,
): Steps<void> | undefined {
  if (parameters.parallelism === 1) return undefined;
  return fill(parameters, takeSeat(machine, parameters.memoryKiB, seat), crew);
}

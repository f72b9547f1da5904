// Argon2 as a task of the pool: the kernel's calls, cut into short steps.
import { allocate, type Bytes, wipe } from '../common/bytes.js';
import type { Schedule } from '../pool/schedule.js';
import type { Host, Run, Steps, Task } from '../pool/task.js';
import type { Machine } from '../wasm/arena.js';
import {
  type Argon2Kernel,
  BLOCK_BYTES,
  matrixAddress,
  SLICES,
  STATE,
  stackTop,
  WINDOW,
  WINDOW_BYTES,
} from './kernel.js';
import { type Argon2Parameters, VARIANTS } from './parameters.js';

/** A multiple of 128, as `argon2_fill` requires. */
const BLOCKS_PER_STEP = 256;
const WIPE_BYTES_PER_STEP = 2 ** 20;

export function segmentBlocks({ memoryKiB, parallelism }: Argon2Parameters): number {
  return Math.floor(memoryKiB / (SLICES * parallelism));
}

/** The machine's kernel, on the stack of the given seat. */
function takeSeat(machine: Machine, seat: number): Argon2Kernel {
  const kernel = machine.exports as unknown as Argon2Kernel;
  kernel.__stack_pointer.value = stackTop(seat);
  return kernel;
}

/** Calls `step` on each piece of the range from 0 up to `length`. */
function* inPieces(
  length: number,
  size: number,
  step: (first: number, end: number) => void,
): Steps<void> {
  for (let first = 0; first < length; first += size) {
    const end = Math.min(first + size, length);
    step(first, end);
    yield end / length;
  }
}

/** A round of the schedule is a slice, and a part is one lane's segment of it. */
function fillSegments(
  parameters: Argon2Parameters,
  kernel: Argon2Kernel,
  schedule: Schedule,
  seat: number,
): Steps<void> {
  const blocks = segmentBlocks(parameters);
  return schedule.work(seat, (round, lane) =>
    inPieces(blocks, BLOCKS_PER_STEP, (first, end) =>
      kernel.argon2_fill(STATE, Math.floor(round / SLICES), round % SLICES, lane, first, end),
    ),
  );
}

function start(parameters: Argon2Parameters, inputs: readonly Bytes[], host: Host): Run {
  const { variant, version, memoryKiB, passes, parallelism: lanes, outputLength } = parameters;
  const matrix = matrixAddress(host.seats);
  const segmentBytes = segmentBlocks(parameters) * BLOCK_BYTES;

  let opened: Argon2Kernel | undefined;
  let schedule: Schedule | undefined;
  let unfinishedTag: Bytes | undefined;

  function* work(): Steps<Bytes> {
    const tag = allocate(host.call, outputLength);
    const machine = host.open(matrix + lanes * SLICES * segmentBytes);
    const window = new Uint8Array(machine.memory.buffer, WINDOW, WINDOW_BYTES);
    const kernel = takeSeat(machine, 0);
    opened = kernel;

    kernel.argon2_init(
      STATE,
      matrix,
      lanes,
      outputLength,
      memoryKiB,
      passes,
      version,
      VARIANTS.indexOf(variant),
    );
    for (const input of inputs) {
      kernel.argon2_announce(STATE, input.length);
      for (let at = 0; at < input.length; at += WINDOW_BYTES) {
        if (at > 0) yield;
        const piece = input.subarray(at, at + WINDOW_BYTES);
        window.set(piece);
        kernel.argon2_absorb(STATE, WINDOW, piece.length);
      }
    }
    kernel.argon2_start(STATE);

    schedule = host.schedule(passes * SLICES, lanes);
    yield* fillSegments(parameters, kernel, schedule, 0);
    yield* quietly(
      inPieces(lanes, BLOCKS_PER_STEP, (first, end) => kernel.argon2_gather(STATE, first, end)),
    );

    unfinishedTag = tag;
    for (let at = 0; at < outputLength; ) {
      if (at > 0) yield;
      const length = kernel.argon2_squeeze(STATE, WINDOW, WINDOW_BYTES);
      tag.set(window.subarray(0, length), at);
      at += length;
    }
    unfinishedTag = undefined;
    return tag;
  }

  function* cleanUp(): Steps<void> {
    wipe(unfinishedTag);
    const kernel = opened;
    if (!kernel) return;
    const started = schedule ? yield* schedule.close() : 0;
    kernel.argon2_wipe(STATE, matrix - STATE);

    // Only segments that were started: after an early abort the rest may not even be paged in.
    for (let lane = 0; lane < Math.min(lanes, started); lane++) {
      const segments = Math.min(SLICES, Math.ceil((started - lane) / lanes));
      const laneStart = matrix + lane * SLICES * segmentBytes;
      yield* inPieces(segments * segmentBytes, WIPE_BYTES_PER_STEP, (first, end) =>
        kernel.argon2_wipe(laneStart + first, end - first),
      );
    }
  }

  return { work: work(), cleanUp: cleanUp() };
}

/** The same steps without their fractions, which are not those of the whole job. */
function* quietly(steps: Steps<void>): Steps<void> {
  for (const _ of steps) yield;
}

export const argon2Task: Task<Argon2Parameters> = {
  name: 'argon2',
  start,
  help: (parameters, machine, schedule, seat) =>
    fillSegments(parameters, takeSeat(machine, seat), schedule, seat),
};

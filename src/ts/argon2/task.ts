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
const BLOCKS_PER_STEP = 512;
const WIPED_BLOCKS_PER_STEP = 4096;

export function segmentBlocks({ memoryKiB, parallelism }: Argon2Parameters): number {
  return Math.floor(memoryKiB / (SLICES * parallelism));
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

/** One thread's access to a job's matrix. */
class Matrix {
  readonly kernel: Argon2Kernel;
  private readonly parameters: Argon2Parameters;
  private readonly segmentBlocks: number;
  private readonly seat: number;

  constructor(parameters: Argon2Parameters, machine: Machine, seat: number) {
    this.kernel = machine.exports as unknown as Argon2Kernel;
    this.kernel.__stack_pointer.value = stackTop(seat);
    this.parameters = parameters;
    this.segmentBlocks = segmentBlocks(parameters);
    this.seat = seat;
  }

  /**
   * A part of the schedule is a lane, and a round is a slice. In one more round the threads share
   * the wiping, of all but the last blocks, from which the tag comes.
   */
  work(schedule: Schedule): Steps<void> {
    return schedule.work(this.seat, (round, lane) => {
      const pass = Math.floor(round / SLICES);
      if (pass === this.parameters.passes) return this.wipe(lane, SLICES * this.segmentBlocks - 1);
      return inPieces(this.segmentBlocks, BLOCKS_PER_STEP, (first, end) =>
        this.kernel.argon2_fill(STATE, pass, round % SLICES, lane, first, end),
      );
    });
  }

  /** Only the segments that were started: after an early abort the rest may not even be paged in. */
  *wipeSegments(started: number): Steps<void> {
    const lanes = this.parameters.parallelism;
    for (let lane = 0; lane < Math.min(lanes, started); lane++) {
      const segments = Math.min(SLICES, Math.ceil((started - lane) / lanes));
      yield* this.wipe(lane, segments * this.segmentBlocks);
    }
  }

  private wipe(lane: number, blocks: number): Steps<void> {
    return inPieces(blocks, WIPED_BLOCKS_PER_STEP, (first, end) =>
      this.kernel.argon2_wipe_blocks(STATE, lane, first, end),
    );
  }
}

function* absorb(kernel: Argon2Kernel, window: Uint8Array, input: Bytes): Steps<void> {
  kernel.argon2_announce(STATE, input.length);
  for (let at = 0; at < input.length; at += window.length) {
    if (at > 0) yield;
    const piece = input.subarray(at, at + window.length);
    window.set(piece);
    kernel.argon2_absorb(STATE, WINDOW, piece.length);
  }
}

function* squeeze(kernel: Argon2Kernel, window: Uint8Array, tag: Bytes): Steps<void> {
  for (let at = 0; at < tag.length; ) {
    if (at > 0) yield;
    const length = kernel.argon2_squeeze(STATE, WINDOW, window.length);
    tag.set(window.subarray(0, length), at);
    at += length;
  }
}

function start(parameters: Argon2Parameters, inputs: readonly Bytes[], host: Host): Run {
  const { variant, version, memoryKiB, passes, parallelism: lanes, outputLength } = parameters;
  const address = matrixAddress(host.seats);
  let matrix: Matrix | undefined;
  let schedule: Schedule | undefined;
  let isMatrixWiped = false;
  let unfinishedTag: Bytes | undefined;

  function* work(): Steps<Bytes> {
    const tag = allocate(host.call, outputLength);
    const machine = host.open(address + memoryKiB * BLOCK_BYTES);
    const window = new Uint8Array(machine.memory.buffer, WINDOW, WINDOW_BYTES);
    matrix = new Matrix(parameters, machine, 0);
    const { kernel } = matrix;

    const type = VARIANTS.indexOf(variant);
    kernel.argon2_init(STATE, address, lanes, outputLength, memoryKiB, passes, version, type);
    for (const input of inputs) yield* absorb(kernel, window, input);
    kernel.argon2_start(STATE);

    schedule = host.schedule(passes * SLICES + 1, lanes);
    yield* matrix.work(schedule);
    const gather = (first: number, end: number) => kernel.argon2_gather(STATE, first, end);
    for (const _fractionOfLanes of inPieces(lanes, BLOCKS_PER_STEP, gather)) yield;
    isMatrixWiped = true;

    unfinishedTag = tag;
    yield* squeeze(kernel, window, tag);
    unfinishedTag = undefined;
    return tag;
  }

  function* cleanUp(): Steps<void> {
    wipe(unfinishedTag);
    const started = schedule ? yield* schedule.close() : 0;
    if (matrix && !isMatrixWiped) yield* matrix.wipeSegments(started);
    matrix?.kernel.argon2_wipe(STATE, address - STATE);
  }

  return { work: work(), cleanUp: cleanUp() };
}

export const argon2Task: Task<Argon2Parameters> = {
  name: 'argon2',
  start,
  help: (parameters, machine, schedule, seat) =>
    new Matrix(parameters, machine, seat).work(schedule),
};

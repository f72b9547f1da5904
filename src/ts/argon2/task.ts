// Argon2 as a task of the pool: the kernel's calls, cut into short steps.
import { allocate, type Bytes, wipe } from '../common/bytes.js';
import type { Schedule, Shape } from '../pool/schedule.js';
import type { Host, Run, Steps, Task } from '../pool/task.js';
import { type Machine, toAddress } from '../wasm/arena.js';
import {
  type Argon2Kernel,
  BLOCK_BYTES,
  LANES_AT_ONCE,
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
const MAX_PIECES = 16;
const WIPED_BLOCKS_PER_STEP = 4096;

/** A smaller matrix stays in the caches, so there is little waiting for a pair of lanes to share. */
const MIN_PAIRED_KIB = 32_768;

export function segmentBlocks({ memoryKiB, parallelism }: Argon2Parameters): number {
  return Math.floor(memoryKiB / (SLICES * parallelism));
}

/** Calls `step` on each stretch of the range from `start` up to `end`. */
function* inSteps(
  start: number,
  end: number,
  size: number,
  step: (first: number, end: number) => void,
): Steps<void> {
  for (let first = start; first < end; first += size) {
    const last = Math.min(first + size, end);
    step(first, last);
    yield (last - start) / (end - start);
  }
}

function* withoutProgress(steps: Steps<void>): Steps<void> {
  for (const _fraction of steps) yield;
}

/**
 * A round of the schedule is a slice; in one more, the threads share the wiping. A lane of the
 * schedule is a pair of Argon2's, if that leaves one for each thread. Where they outnumber the
 * threads, segments come in pieces, so that a faster core can do more of each slice.
 */
function shapeOf(parameters: Argon2Parameters, seats: number): Shape {
  const { memoryKiB, passes, parallelism } = parameters;
  const isPaired = memoryKiB >= MIN_PAIRED_KIB && parallelism >= LANES_AT_ONCE * seats;
  const lanes = isPaired ? Math.ceil(parallelism / LANES_AT_ONCE) : parallelism;
  const steps = Math.ceil(segmentBlocks(parameters) / BLOCKS_PER_STEP);
  const pieces = seats > 1 && lanes > seats ? Math.min(steps, MAX_PIECES) : 1;
  return { rounds: passes * SLICES + 1, lanes, pieces };
}

/** One thread's access to a job's matrix. */
class Matrix {
  readonly kernel: Argon2Kernel;
  /** The address of the kernel's state. */
  readonly state: number;
  private readonly parameters: Argon2Parameters;
  private readonly segmentBlocks: number;
  private readonly seat: number;

  constructor(parameters: Argon2Parameters, machine: Machine, seat: number) {
    this.kernel = machine.exports as unknown as Argon2Kernel;
    this.kernel.__stack_pointer.value = this.address(stackTop(seat));
    this.state = this.address(STATE);
    this.parameters = parameters;
    this.segmentBlocks = segmentBlocks(parameters);
    this.seat = seat;
  }

  /** An address as the kernel takes it. */
  address(offset: number): number {
    return toAddress(offset, typeof this.kernel.__stack_pointer.value === 'bigint');
  }

  /** Fills the matrix, and wipes all of it but the last blocks, from which the tag comes. */
  work(schedule: Schedule): Steps<void> {
    const { pieces } = schedule.plan;
    const steps = Math.ceil(this.segmentBlocks / BLOCKS_PER_STEP);
    const startOf = (piece: number) =>
      Math.min(Math.floor((steps * piece) / pieces) * BLOCKS_PER_STEP, this.segmentBlocks);

    return schedule.work(this.seat, (round, group, piece) => {
      const [lane, count] = this.lanesOf(group, schedule.plan);
      const [start, end] = [startOf(piece), startOf(piece + 1)];
      const pass = Math.floor(round / SLICES);
      if (pass === this.parameters.passes) {
        return this.wipe(
          lane,
          count,
          SLICES * start,
          Math.min(SLICES * end, SLICES * this.segmentBlocks - 1),
        );
      }
      return inSteps(start, end, BLOCKS_PER_STEP, (first, last) =>
        this.kernel.argon2_fill(this.state, pass, round % SLICES, lane, count, first, last),
      );
    });
  }

  /** Wipes the segments that were started. After an early abort the rest may not even be paged in. */
  *wipeStarted(parts: number, shape: Shape): Steps<void> {
    const { lanes: groups, pieces } = shape;
    for (let group = 0; group < Math.min(groups, parts); group++) {
      const segments = Math.min(SLICES, Math.ceil((parts - group) / (groups * pieces)));
      yield* this.wipe(...this.lanesOf(group, shape), 0, segments * this.segmentBlocks);
    }
  }

  /** Which of Argon2's lanes make up a lane of the schedule. */
  private lanesOf(group: number, shape: Shape): [first: number, count: number] {
    const { parallelism } = this.parameters;
    const size = Math.ceil(parallelism / shape.lanes);
    return [group * size, Math.min(size, parallelism - group * size)];
  }

  private wipe(lane: number, count: number, start: number, end: number): Steps<void> {
    return inSteps(start, end, WIPED_BLOCKS_PER_STEP, (first, last) => {
      for (let i = 0; i < count; i++)
        this.kernel.argon2_wipe_blocks(this.state, lane + i, first, last);
    });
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
    const { kernel, state } = matrix;
    const [blocks, piece] = [matrix.address(address), matrix.address(WINDOW)];

    const type = VARIANTS.indexOf(variant);
    kernel.argon2_init(state, blocks, lanes, outputLength, memoryKiB, passes, version, type);
    for (const input of inputs) {
      kernel.argon2_announce(state, input.length);
      yield* withoutProgress(
        inSteps(0, input.length, WINDOW_BYTES, (first, end) => {
          window.set(input.subarray(first, end));
          kernel.argon2_absorb(state, piece, end - first);
        }),
      );
    }
    kernel.argon2_start(state);

    schedule = host.schedule(shapeOf(parameters, host.seats));
    yield* matrix.work(schedule);
    const gather = (first: number, end: number) => kernel.argon2_gather(state, first, end);
    yield* withoutProgress(inSteps(0, lanes, BLOCKS_PER_STEP, gather));
    isMatrixWiped = true;

    unfinishedTag = tag;
    for (let at = 0; at < tag.length; ) {
      if (at > 0) yield;
      const length = kernel.argon2_squeeze(state, piece, WINDOW_BYTES);
      tag.set(window.subarray(0, length), at);
      at += length;
    }
    unfinishedTag = undefined;
    return tag;
  }

  function* cleanUp(): Steps<void> {
    wipe(unfinishedTag);
    if (matrix && schedule) {
      const started = yield* schedule.close();
      if (!isMatrixWiped) yield* matrix.wipeStarted(started, schedule.plan);
    }
    matrix?.kernel.wipe(matrix.state, matrix.address(address - STATE));
  }

  return { work: work(), cleanUp: cleanUp() };
}

export const argon2Task: Task<Argon2Parameters> = {
  name: 'argon2',
  start,
  help: (parameters, machine, schedule, seat) =>
    new Matrix(parameters, machine, seat).work(schedule),
};

// What the pool knows about the work it runs. The same task runs in a worker, in time slices on the
// calling thread, or in one go.
import type { Bytes } from '../common/bytes.js';
import type { Machine } from '../wasm/arena.js';
import type { Build } from '../wasm/kernel.js';

/** Work that pauses about every millisecond or less, yielding the fraction done where it knows it. */
export type Steps<Result> = Generator<number | undefined, Result, void>;

/** In each of `rounds` rounds, each of `lanes` lanes has `pieces` parts. */
export interface Shape {
  readonly rounds: number;
  readonly lanes: number;
  readonly pieces: number;
}

export type DoPart = (round: number, lane: number, piece: number) => Steps<void>;

/** The threads of a job, as one of them sees them. */
export interface Crew {
  /** How many there may be. The owner has seat 0. */
  readonly seats: number;
  /**
   * Does this thread's share of the parts. A part starts once all earlier rounds are finished, and
   * the earlier pieces of its lane. For the owner, this ends when all parts are finished.
   */
  deal(shape: Shape, doPart: DoPart): Steps<void>;
}

/** What a task needs from whoever runs it. */
export interface Host extends Crew {
  /** The public call, for error messages. */
  readonly call: string;
  /** The job's kernel, for a task whose kernel has a memory of its own. */
  readonly module: WebAssembly.Module;
  /** The job's kernel, on a memory of the size that was ordered. */
  open(): Machine;
  /** After `deal` was abandoned: stops the helpers, and waits for them. */
  recall(): Iterable<undefined>;
}

export interface Run {
  /** May be abandoned at any step. */
  readonly work: Steps<Bytes>;
  /** Always runs to its end, however the work ended. */
  readonly cleanUp: Iterable<undefined>;
}

export interface Task<Parameters = unknown> {
  /** The key under which workers know the task. */
  readonly name: string;
  /** If it throws, it has left nothing to clean up. */
  start(parameters: Parameters, inputs: readonly Bytes[], host: Host): Run;
}

/** Works on a job from the given seat, in its owner's memory. Undefined if there is no work to share. */
export type Help<Parameters = never> = (
  parameters: Parameters,
  machine: Machine,
  seat: number,
  crew: Crew,
) => Steps<void> | undefined;

/** One call's work. Whoever is handed it wipes `inputs`. */
export interface Order<Parameters = unknown> {
  readonly call: string;
  readonly task: Task<Parameters>;
  readonly build: Build;
  readonly parameters: Parameters;
  readonly inputs: readonly Bytes[];
  readonly memoryKiB: number;
  /** How many threads the work could keep busy. */
  readonly width: number;
  /** It has a width of 1, but a helper could page in a fresh memory ahead of the owner. */
  readonly wantsPagingIn?: boolean;
  /** The caller could do this itself, and bounds how many it sends: no limit of the pool counts it. */
  readonly isOptional?: boolean;
}

export type ProgressCallback = (fraction: number) => void;

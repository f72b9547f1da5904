// What the pool knows about the work it runs. The same task runs in a worker, in time slices on the
// calling thread, or in one go.
import type { Bytes } from '../common/bytes.js';
import type { Build } from '../platform/types.js';
import type { Machine } from '../wasm/arena.js';
import type { Schedule, Shape } from './schedule.js';

/** Work that pauses about every millisecond or less, yielding the fraction done where it knows it. */
export type Steps<Result> = Generator<number | undefined, Result, void>;

/** What a task needs from whoever runs it. */
export interface Host {
  /** The public call, for error messages. */
  readonly call: string;
  /** How many threads may work on the job. The owner has seat 0. */
  readonly seats: number;
  /** The job's kernel, for a task whose kernel has a memory of its own. */
  readonly module: WebAssembly.Module;
  /** The job's kernel, on a memory of at least `bytes`. */
  open(bytes: number): Machine;
  /** The job's schedule. Helpers may join once it exists. */
  schedule(shape: Shape): Schedule;
}

export interface Run {
  /** May be abandoned at any step. */
  readonly work: Steps<Bytes>;
  /** Always runs to its end, however the work ended. */
  readonly cleanUp: Steps<void>;
}

export interface Task<Parameters = unknown> {
  /** The key under which workers know the task. */
  readonly name: string;
  start(parameters: Parameters, inputs: readonly Bytes[], host: Host): Run;
  /** Works on parts of a schedule from the given seat, in the owner's memory. */
  help?(parameters: Parameters, machine: Machine, schedule: Schedule, seat: number): Steps<void>;
}

/** One call's work. Whoever is handed it wipes `inputs`. */
export interface Order<Parameters = unknown> {
  readonly call: string;
  readonly task: Task<Parameters>;
  readonly build: Build;
  /** The build takes a 64-bit memory. */
  readonly isWide?: boolean;
  readonly parameters: Parameters;
  readonly inputs: readonly Bytes[];
  readonly memoryKiB: number;
  /** How many threads the work could keep busy. */
  readonly width: number;
  /** The caller could do this itself, and bounds how many it sends: no limit of the pool counts it. */
  readonly isOptional?: boolean;
}

export type ProgressCallback = (fraction: number) => void;

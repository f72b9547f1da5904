// The messages between the pool and its workers. A worker has one assignment at a time and answers
// each with exactly one `done`, so no message needs to name its job.
import type { Bytes } from '../common/bytes.js';
import type { HashlanesErrorCode } from '../common/errors.js';
import type { Schedule } from './schedule.js';

/** A kernel, compiled for a plain memory and, where threads can share one, for that too. */
export interface Modules {
  readonly plain: WebAssembly.Module;
  readonly shared?: WebAssembly.Module | undefined;
}

/** Run a job in your own memory. */
export interface RunCommand {
  readonly type: 'run';
  readonly call: string;
  readonly task: string;
  /** Names the modules, which a worker keeps: sending them takes as long as a small job. */
  readonly kernel: number;
  readonly modules: Modules | undefined;
  readonly memoryKiB: number;
  readonly parameters: unknown;
  readonly inputs: readonly Bytes[];
  readonly seats: number;
  readonly wantsProgress: boolean;
}

/** Help the owner whose `Invitation` arrives on `port`. */
export interface HelpCommand {
  readonly type: 'help';
  readonly port: MessagePort;
  readonly seat: number;
}

export type Command =
  | RunCommand
  | HelpCommand
  /** To an owner: send an `Invitation` through `port`. */
  | { readonly type: 'invite'; readonly port: MessagePort }
  /** An owner abandons its job; a helper leaves after the part that it is on. */
  | { readonly type: 'stop'; readonly deadSeat?: number };

/**
 * Goes straight from owner to helper: a memory that passed through the calling thread would stay
 * allocated until that thread's next full garbage collection.
 */
export interface Invitation {
  readonly task: string;
  readonly parameters: unknown;
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly schedule: Schedule;
  readonly seats: number;
}

export interface Outcome {
  /** Absent after a stop, a failure or helping. */
  readonly output?: Bytes | undefined;
  /** Without a code, the failure is unforeseen, and the worker is not to be trusted any more. */
  readonly failure?: { readonly code: HashlanesErrorCode | undefined; readonly message: string };
  /** From an owner: it was to use a shared memory, and the engine gave only a plain one. */
  readonly isSharingRefused?: boolean;
}

export type Report =
  | { readonly type: 'ready'; readonly whyUnshared: string | undefined }
  | { readonly type: 'progress'; readonly fraction: number }
  | ({ readonly type: 'done' } & Outcome);

/**
 * A report as it is posted, with the WORKER_VERSION of its sender. A worker from `createWorker` may
 * be a stale file, and may post messages of its own too.
 */
export type TaggedReport = Report & { readonly hashlanes: number };

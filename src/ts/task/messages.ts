// The messages between the pool and its workers. A worker has one assignment at a time and answers
// each with exactly one `done`, so no message needs to name its job.
import type { Bytes } from '../common/bytes.js';
import type { HashlanesErrorCode } from '../common/errors.js';
import type { MemoryRequest } from '../wasm/arena.js';
import type { REDO_ON_CALLER, WRONG_ANSWER } from './contract.js';
import type { Schedule } from './schedule.js';

/** A build, compiled for a plain memory and, where threads share one, for that too. */
export interface Modules {
  /** The module, or its bytes where a module cannot be posted. */
  readonly plain: WebAssembly.Module | Bytes;
  readonly shared?: WebAssembly.Module | undefined;
}

export interface SentBuild {
  /** Names the modules, which a worker keeps: sending them takes as long as a small job. */
  readonly name: string;
  readonly modules: Modules | undefined;
}

/** Run a job in your own memory. */
export interface RunCommand extends MemoryRequest {
  readonly type: 'run';
  readonly call: string;
  readonly task: string;
  /** One for each of the job's kernels. */
  readonly builds: readonly SentBuild[];
  readonly parameters: unknown;
  readonly inputs: readonly Bytes[];
  /** The most threads that may be on the job, its owner included. */
  readonly slots: number;
  readonly wantsProgress: boolean;
}

/** Help the owner whose `Invitation` arrives on `port`. */
export interface HelpCommand {
  readonly type: 'help';
  readonly port: MessagePort;
  readonly threadIndex: number;
  /** The job has no parts for you. Page in its fresh memory instead. */
  readonly isPaging: boolean;
}

export type Command =
  | RunCommand
  | HelpCommand
  /** To an owner: send an `Invitation` through `port`. */
  | { readonly type: 'invite'; readonly port: MessagePort }
  /** An owner abandons its job; a helper leaves after the part that it is on. */
  | { readonly type: 'stop'; readonly deadThread?: number };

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
}

/** How an assignment ended. After a stop, or after helping, it has none of the first three. */
export interface Outcome {
  readonly outputs?: Bytes[] | undefined;
  /** Without a code, the failure is unforeseen, and the worker is not to be trusted any more. */
  readonly failure?: { readonly code: HashlanesErrorCode | undefined; readonly message: string };
  /** Why the job must be redone, and its inputs again. */
  readonly redo?: {
    readonly why: typeof WRONG_ANSWER | typeof REDO_ON_CALLER;
    readonly inputs: readonly Bytes[];
  };
  /** From an owner: the largest work area that its memory can now serve. */
  readonly capacityKiB?: number;
}

export type Report =
  | { readonly type: 'ready'; readonly whyUnshared: string | undefined }
  | { readonly type: 'progress'; readonly fraction: number }
  /** The job's memory cannot be shared after all. Its owner goes on alone. */
  | { readonly type: 'unshared'; readonly why: string; readonly hasPlainMemory?: boolean }
  | ({ readonly type: 'done' } & Outcome);

/**
 * A report as it is posted, with the WORKER_VERSION of its sender. A worker from `createWorker` may
 * be a stale file, and may post messages of its own too.
 */
export type TaggedReport = Report & { readonly hashlanes: number };

/** What to transfer with these arrays, so that no copy of a secret is left behind. */
export function buffersOf(arrays: readonly Bytes[]): ArrayBuffer[] {
  return [...new Set(arrays.map(({ buffer }) => buffer))].filter(
    ({ byteLength }) => byteLength > 0,
  );
}

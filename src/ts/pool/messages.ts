// The messages between the pool and its workers. A worker has one assignment at a time and answers
// each with exactly one `done`, so no message needs to name its job.
import type { Bytes } from '../common/bytes.js';
import type { HashlanesErrorCode } from '../common/errors.js';
import type { Modules } from '../wasm/arena.js';
import type { SchedulePlan } from './schedule.js';

/** Changes whenever these messages or a task's parameters do: a site may serve a stale worker file. */
export const PROTOCOL = 1;

/** Run a job in your own memory. */
export interface RunCommand {
  readonly type: 'run';
  readonly call: string;
  readonly task: string;
  readonly modules: Modules;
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
  readonly plan: SchedulePlan;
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

/** A report as it is posted. A worker from `createWorker` may post messages of its own too. */
export type TaggedReport = Report & { readonly hashlanes: number };

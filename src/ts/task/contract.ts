// The contract between the work and whoever runs it. The same task runs in a worker, in time slices
// on the calling thread, or in one go.
import type { Bytes } from '../common/bytes.js';
import type { Runner } from '../platform/types.js';
import type { KernelInstance } from '../wasm/arena.js';
import type { KdfLayout, Kernel } from '../wasm/kernel.js';

/**
 * Work that pauses about every millisecond or less. It yields the fraction done where it knows it,
 * or a promise that must settle before it goes on.
 */
export type Steps<Result> = Generator<number | undefined | Promise<void>, Result, void>;

/** In each of `rounds` rounds, each of `lanes` lanes has `pieces` parts. */
export interface Shape {
  readonly rounds: number;
  readonly lanes: number;
  readonly pieces: number;
}

/** Does one part, and yields the fraction of it that is done. */
export type DoPart = (round: number, lane: number, piece: number) => Iterable<number>;

/**
 * Does this thread's share of the parts. A part starts once all earlier rounds are finished, and the
 * earlier pieces of its lane. For the job's owner, this ends when all parts are finished.
 */
export type RunParts = (shape: Shape, doPart: DoPart) => Steps<void>;

/** What a task gets from the thread that owns the job. */
export interface TaskContext {
  /** The public call, for error messages. */
  readonly call: string;
  readonly runner: Runner;
  /** The job's kernels, for a task that runs them in the thread's memory for hashes. */
  readonly modules: readonly WebAssembly.Module[];
  /** The job's kernel, on a memory of the planned size. Helpers share that memory. */
  open(layout: KdfLayout): KernelInstance;
  readonly runParts: RunParts;
  /** Shuts all helpers out of the memory, those still to come too, and waits for those in it. */
  stopHelpers(): Iterable<undefined>;
}

/** What starting a task gives. */
export interface TaskSteps {
  /** Gives the job's outputs. It may be abandoned at any step. */
  readonly work: Steps<Bytes[]>;
  /** Always runs to its end, however the work ended. */
  readonly cleanUp: Iterable<undefined>;
  /** Takes the place of the clean-up if the engine has stopped a `Sync` call. The arena is wiped anyway. */
  recover?(): void;
}

export interface Task<Parameters = unknown> {
  /** The key under which workers know the task. */
  readonly name: string;
  /** A start that throws has left nothing to clean up. */
  start(parameters: Parameters, inputs: readonly Bytes[], context: TaskContext): TaskSteps;
  /** Works on a job in its owner's memory. The owner is thread 0. */
  help?(
    parameters: Parameters,
    instance: KernelInstance,
    threadIndex: number,
    runParts: RunParts,
  ): Steps<void>;
}

/** One way to do a job. */
export interface Plan<Parameters = unknown> {
  /** For the task. Plain data, since it goes to a worker. */
  readonly parameters: Parameters;
  /** The size of the work area. 0 if the task does not call `open`. */
  readonly memoryKiB: number;
  /** How many threads it can keep busy. */
  readonly threads: number;
}

/** One call's work. Whoever is handed it wipes `inputs`. */
export interface JobSpec<Parameters = unknown> {
  readonly call: string;
  readonly task: Task<Parameters>;
  readonly kernel: Kernel;
  /** For a task that runs several hashes. */
  readonly moreKernels?: readonly Kernel[];
  readonly inputs: readonly Bytes[];
  /** The best plan for at most this many threads. Fewer threads never take more memory. */
  plan(maxThreads: number): Plan<Parameters>;
  /** A quick job takes some tens of milliseconds at most: no longer than starting a worker may. */
  readonly isQuick?: boolean | undefined;
  /** A background job is short, and gives way to all other jobs. Its caller bounds how many there are. */
  readonly isBackground?: boolean;
}

/** What a task throws when its kernel no longer gives its known answer. The job is then redone. */
export const WRONG_ANSWER = 'wrong answer';

/**
 * What a task throws on a worker that cannot read its input, or gets no memory for hashes. The job is
 * redone on the calling thread. There it either works, or fails with the system's own error, which
 * no message could carry whole.
 */
export const REDO_ON_CALLER = 'redo on the caller';

export type ProgressCallback = (fraction: number) => void;

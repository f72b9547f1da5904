import { hardware } from '#platform';
import type { Range } from '../common/bytes.js';
import { readBoolean, readCallback, readInteger, readOptions } from '../common/options.js';
import type { WorkerLike } from '../platform/types.js';

/** How a job ended. `refused` is `QUEUE_FULL`. */
export type JobOutcome = 'completed' | 'failed' | 'aborted' | 'refused';

/** What `onJob` receives about each job that derives a key or checks a password. */
export interface JobReport {
  /** The public call, such as `verifyPassword`. */
  call: string;
  /** How the job ended. A wrong password is `completed` too. */
  outcome: JobOutcome;
  /** How long it was in the queue. */
  waitMs: number;
  /** How long it ran, which includes starting a worker. */
  runMs: number;
}

/** Settings of the worker pool. Those left out keep their present values. */
export interface PoolOptions {
  /** The most workers to run; 0 for none. Default: the number of cores, at most 8. */
  threads?: number | undefined;
  /**
   * Jobs wait while the running ones would take more than this together. A larger job runs alone.
   * Default: a quarter of the device's or container's memory, at most 1 GiB.
   */
  memoryBudgetKiB?: number | undefined;
  /** The most jobs that may wait; one more rejects with `QUEUE_FULL`. Default: 65,536. */
  maxQueue?: number | undefined;
  /** An idle worker ends, and frees its memory, after this long. Default: 30,000. */
  idleTimeoutMs?: number | undefined;
  /** Starts a worker that runs `hashlanes/worker`. `null` goes back to the built-in worker. */
  createWorker?: (() => WorkerLike) | null | undefined;
  /**
   * Is called as each job ends that derives a key or checks a password. Errors that it throws are
   * ignored.
   */
  onJob?: ((report: JobReport) => void) | null | undefined;
  /** `false` forces the scalar builds. Default: `true`, which uses SIMD128 where the engine has it. */
  simd?: boolean | undefined;
}

export interface Settings {
  threads: number;
  memoryBudgetKiB: number;
  maxQueue: number;
  idleTimeoutMs: number;
  createWorker: (() => WorkerLike) | null;
  onJob: ((report: JobReport) => void) | null;
}

export function defaultSettings(): Settings {
  const { cores, memoryKiB } = hardware();
  return {
    threads: Math.min(cores, 8),
    memoryBudgetKiB: Math.min(Math.floor(memoryKiB / 4), 2 ** 20),
    maxQueue: 2 ** 16,
    idleTimeoutMs: 30_000,
    createWorker: null,
    onJob: null,
  };
}

/** Checks every option before any takes effect. */
export function readPoolOptions(options: unknown): Partial<Settings> & { simd?: boolean } {
  const call = 'configure';
  const ranges = {
    threads: [0, 1024],
    memoryBudgetKiB: [1, Infinity],
    maxQueue: [0, Infinity],
    idleTimeoutMs: [0, Infinity],
  } satisfies Record<string, Range>;
  const numbers = Object.keys(ranges) as (keyof typeof ranges)[];
  const callbacks = ['createWorker', 'onJob'] as const;
  const { simd, ...given } = readOptions(call, options, [...numbers, ...callbacks, 'simd']);

  const changes: Partial<Settings> & { simd?: boolean } = {};
  for (const name of numbers) {
    if (given[name] !== undefined)
      changes[name] = readInteger(call, name, given[name], ranges[name]);
  }
  for (const name of callbacks) {
    if (given[name] !== undefined)
      changes[name] = readCallback<never>(call, name, given[name] ?? undefined) ?? null;
  }
  if (simd !== undefined) changes.simd = readBoolean(call, 'simd', simd) === true;
  return changes;
}

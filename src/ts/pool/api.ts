// The one pool of this thread, made on first use, and the public calls that steer it.
import { now, whyWasmIsUnavailable } from '#platform';
import { type Bytes, wipe } from '../common/bytes.js';
import type { JobSpec } from '../task/contract.js';
import { allowSimd, conditions } from '../wasm/select.js';
import type { JobOptions } from './controls.js';
import { Job } from './job.js';
import { Pool } from './pool.js';
import { type PoolOptions, readPoolOptions } from './settings.js';
import type { Mode } from './workers.js';

/** How jobs run here, and how many there are. */
export interface RuntimeInfo {
  mode: Mode;
  /** The most workers that may run; 0 in inline mode. */
  threads: number;
  /** Whether the SIMD128 builds are in use. */
  simd: boolean;
  running: number;
  queued: number;
  /** How long the first job in the queue has been waiting; 0 if there is none. */
  oldestWaitMs: number;
  /** The memory of the running jobs, and what workers keep from earlier ones. */
  memoryKiB: number;
  /** Totals of the jobs that derive a key or check a password, since the program began. */
  completed: number;
  failed: number;
  aborted: number;
  /** With `QUEUE_FULL`. */
  refused: number;
  /** What prevents a better mode, or a faster build. For people: its wording may change. */
  reason?: string;
}

let instance: Pool | undefined;

function pool(): Pool {
  instance ??= new Pool();
  return instance;
}

/** Queues a job, and takes over its inputs. For async callers only, since it may throw. */
function submit(spec: JobSpec, controls: JobOptions): Promise<Bytes[]> {
  try {
    if (controls.signal?.aborted) {
      if (!spec.isBackground)
        pool().count({ call: spec.call, outcome: 'aborted', waitMs: 0, runMs: 0 });
      throw controls.signal.reason;
    }
    pool().checkRoom(spec);
  } catch (error) {
    wipe(...spec.inputs);
    throw error;
  }
  const job = new Job(spec, controls);
  pool().submit(job);
  return job.result;
}

/** For a task that runs a hash kernel. The first replaces the built-in workers by ones that can. */
export function submitHashJob(spec: JobSpec, controls: JobOptions): Promise<Bytes[]> {
  const workerSource = WORKER_SOURCE;
  if (pool().settings.workerSource !== workerSource) pool().configure({ workerSource });
  return submit(spec, controls);
}

/** For the task that runs kernels on kdf.h, whose one output is the key. */
export function submitForKey(spec: JobSpec, controls: JobOptions): Promise<Bytes> {
  return submit(spec, controls).then(([key]) => key as Bytes);
}

export function spareThreads(): number {
  return pool().spareThreads();
}

/** Resolves once the workers that are starting now are ready, or have failed. */
export function workersStarted(): Promise<unknown> {
  return pool().workers.allStarted();
}

/**
 * Changes the pool's settings, at any time. Running jobs are not disturbed.
 *
 * @example
 * configure({ threads: 4, memoryBudgetKiB: 256 * 1024, maxQueue: 500 });
 */
export function configure(options: PoolOptions): void {
  const { simd, ...changes } = readPoolOptions(options);
  if (simd !== undefined) allowSimd(simd);
  pool().configure(changes);
}

/**
 * Lets the accepted jobs finish, then ends the workers and frees their memory. A later call starts
 * them again. A process exits without this: idle workers do not hold it open.
 */
export async function shutdown(): Promise<void> {
  await instance?.shutdown();
}

/** Tells how jobs run here. The first call starts a worker, to see whether one can start. */
export async function runtimeInfo(): Promise<RuntimeInfo> {
  const { workers, running, queue, backgroundQueue, totals } = pool();
  const noWasm = whyWasmIsUnavailable();
  if (!noWasm) await workers.prove();

  const { mode, reason } = noWasm ? ({ mode: 'inline', reason: noWasm } as const) : workers.mode();
  const faults = conditions.distrusted.map(
    ({ name }) => `the build ${name} gave a wrong answer in this engine, and is no longer used`,
  );
  const reasons = reason ? [reason, ...faults] : faults;
  return {
    mode,
    ...(reasons.length > 0 && { reason: reasons.join('; ') }),
    threads: mode === 'inline' ? 0 : workers.limit,
    simd: !noWasm && conditions.has('simd') === true,
    running: running.size,
    queued: queue.size + backgroundQueue.size,
    oldestWaitMs: queue.first ? now() - queue.first.arrivedAt : 0,
    memoryKiB: pool().memoryKiB(),
    ...totals,
  };
}

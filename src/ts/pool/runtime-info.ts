import { now, whyMemoryCannotBeShared, whyWasmIsUnavailable } from '#platform';
import { conditions } from '../wasm/choose-build.js';
import { simd } from '../wasm/traits.js';
import { workersStarted } from './manage.js';
import { type Pool, pool } from './pool.js';

/**
 * How the pool runs its jobs. Every mode gives the same results.
 *
 * - `'threads'`: a job's lanes run in parallel, on workers that share its memory.
 * - `'worker'`: each job runs on one worker.
 * - `'inline'`: jobs run on the calling thread, in time slices.
 */
export type Mode = 'threads' | 'worker' | 'inline';

/** How jobs run here, and how many there are. */
export interface RuntimeInfo {
  /** The best mode that works here. */
  mode: Mode;
  /** The most workers that may run; 0 in inline mode. */
  threads: number;
  /** Whether SIMD128 can be used. A hash still takes its scalar build in an engine where that is faster. */
  simd: boolean;
  /** How many jobs are running, batches of files and streams included. */
  running: number;
  /** How many jobs are waiting, batches of files and streams included. */
  queued: number;
  /** How long the first job in the queue has been waiting; 0 if there is none. */
  oldestWaitMs: number;
  /** The memory of the running jobs, and what workers keep from earlier ones. */
  memoryKiB: number;
  /**
   * How many jobs have given a result since the program began. Like the other totals, it counts
   * only jobs that derive a key or check a password.
   */
  completed: number;
  /** How many jobs have ended with an error. */
  failed: number;
  /** How many jobs were aborted by their `signal`. */
  aborted: number;
  /** How many jobs were refused with `QUEUE_FULL`. */
  refused: number;
  /** What prevents a better mode, or a faster build. For people: its wording may change. */
  reason?: string;
}

/** The best mode on present knowledge, and what prevents a better one. */
function modeOf({ workers, settings: { threads } }: Pool): { mode: Mode; reason?: string } {
  if (workers.canShare) return { mode: 'threads' };
  const whyFewer =
    workers.whyStartFailed ??
    (workers.limit < threads
      ? 'the limit on address space or data leaves too little for workers'
      : `threads is ${threads === 0 ? 'set to 0' : 1}`);
  if (workers.capacity === 0) return { mode: 'inline', reason: whyFewer };
  const whyUnshared =
    whyMemoryCannotBeShared() ?? workers.greeting?.whyUnshared ?? workers.whySharingFailed;
  return { mode: 'worker', reason: whyUnshared ?? whyFewer };
}

/** Makes the mode rest on a worker that really started, or failed to. */
async function tryAWorker({ workers }: Pool): Promise<void> {
  if (workers.greeting && !workers.startFailure) return;
  if ([...workers.all].every(({ isRetiring }) => isRetiring) && workers.maySpawn) workers.spawn();
  await workersStarted();
}

/** Tells how jobs run here. The first call starts a worker, to see whether one can start. */
export async function runtimeInfo(): Promise<RuntimeInfo> {
  const { workers, running, queue, backgroundQueue, totals } = pool();
  const noWasm = whyWasmIsUnavailable();
  if (!noWasm) await tryAWorker(pool());

  const { mode, reason } = noWasm ? ({ mode: 'inline', reason: noWasm } as const) : modeOf(pool());
  const faults = conditions.distrusted.map(
    ({ name }) => `the build ${name} gave a wrong answer in this engine, and is no longer used`,
  );
  const reasons = reason ? [reason, ...faults] : faults;
  return {
    mode,
    ...(reasons.length > 0 && { reason: reasons.join('; ') }),
    threads: mode === 'inline' ? 0 : workers.limit,
    simd: !noWasm && conditions.has(simd) === true,
    running: running.size,
    queued: queue.size + backgroundQueue.size,
    oldestWaitMs: queue.first ? now() - queue.first.arrivedAt : 0,
    memoryKiB: pool().heldKiB(),
    ...totals,
  };
}

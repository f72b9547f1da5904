// The public calls that change the pool's settings and end its workers.
import { startTimer } from '#platform';
import { allowSimd } from '../wasm/choose-build.js';
import { pool } from './pool.js';
import { MAX_TIMER_MS } from './pool-worker.js';
import { type PoolOptions, readPoolOptions } from './settings.js';

/**
 * Changes the pool's settings, at any time. Running jobs are not disturbed.
 *
 * @example
 * configure({ threads: 4, memoryBudgetKiB: 256 * 1024, maxQueue: 500 });
 */
export function configure(options: PoolOptions): void {
  const { simd, ...changes } = readPoolOptions(options);
  if (simd !== undefined) allowSimd(simd);
  const { settings, workers } = pool();
  const { createWorker } = settings;
  Object.assign(settings, changes);
  if (settings.createWorker !== createWorker) {
    workers.greeting = undefined; // Nothing is known yet about the new workers.
    workers.retireAll();
  }
  // A failed start gets another try, and idle workers count their idle time anew.
  workers.forgetFailures();
  for (const worker of workers.all) worker.wake();
  pool().dispatch();
}

/**
 * Lets the accepted jobs finish, then ends the workers and frees their memory. A later call starts
 * them again. A process exits without this: idle workers do not hold it open.
 */
export async function shutdown(): Promise<void> {
  await pool().shutDown();
}

/** Resolves once the workers that are starting now are ready, or have failed. */
export function workersStarted(): Promise<unknown> {
  // A worker without a job does not hold the process open.
  const release = startTimer(MAX_TIMER_MS, () => {}, { keepsAlive: true });
  return Promise.all([...pool().workers.all].map(({ started }) => started)).finally(release);
}

// The one pool of this thread, made on first use, and the public calls that steer it.
import { whyWasmIsUnavailable } from '#platform';
import type { Bytes } from '../common/bytes.js';
import { allowSimd, conditions } from '../wasm/select.js';
import type { JobOptions } from './controls.js';
import { Job } from './job.js';
import { Pool } from './pool.js';
import type { Mode } from './roster.js';
import { type PoolOptions, readPoolOptions } from './settings.js';
import type { Order } from './task.js';

/** How jobs run here, and how many there are. */
export interface RuntimeInfo {
  mode: Mode;
  /** The most workers that may run; 0 in inline mode. */
  threads: number;
  /** Whether the SIMD128 builds are in use. */
  simd: boolean;
  running: number;
  queued: number;
  /** What prevents a better mode. For people: its wording may change. */
  reason?: string;
}

let instance: Pool | undefined;

function pool(): Pool {
  instance ??= new Pool();
  return instance;
}

/** Queues the work. If it cannot be accepted, this throws, and wiping the inputs is left to the caller. */
export function submit(order: Order, controls: JobOptions): Promise<Bytes> {
  if (controls.signal?.aborted) throw controls.signal.reason;
  const job = new Job(order, controls);
  pool().submit(job);
  return job.result;
}

export function spareThreads(): number {
  return pool().spareThreads();
}

/** Resolves once the workers that are starting now are ready, or have failed. */
export function workersStarted(): Promise<unknown> {
  return pool().roster.allStarted();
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
  const { roster, settings, running, queue } = pool();
  const noWasm = whyWasmIsUnavailable();
  if (!noWasm) await roster.prove();

  const how = noWasm ? ({ mode: 'inline', reason: noWasm } as const) : roster.mode();
  return {
    ...how,
    threads: how.mode === 'inline' ? 0 : settings.threads,
    simd: !noWasm && conditions.has('simd') === true,
    running: running.size,
    queued: queue.length,
  };
}

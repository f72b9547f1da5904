// Cloudflare Workers: the web, without threads and without compiling at run time.
import type { WorkerLike } from './types.js';

export * from './web.js';

/** This build imports the .wasm files, which the runtime has compiled. */
export function whyWasmIsUnavailable(): string | undefined {
  return undefined;
}

export function startWorker(): WorkerLike {
  throw new Error('workerd has no threads');
}

/**
 * No turn at all, so that a job ends before another request can queue behind it. A timer belongs to
 * the request that set it, and is dropped when that ends: the jobs waiting on it would never run.
 */
export async function nextTurn(): Promise<void> {}

export const prepareTurn = () => nextTurn;

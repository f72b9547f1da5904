import { readCallback, readSignal } from '../common/options.js';
import type { ProgressCallback } from '../task/contract.js';

/** Options of every call that runs on the pool. */
export interface JobOptions {
  /** Aborting it stops the work, and the call rejects with `signal.reason`. */
  signal?: AbortSignal | undefined;
  /**
   * Receives a fraction that never falls and ends at exactly 1. If it throws, the work stops and
   * the call fails with that error.
   */
  onProgress?: ((fraction: number) => void) | undefined;
}

/** A symbol, so that a format of the caller's own can pass it on among its options, to any call. */
export const ON_RUN: unique symbol = /* @__PURE__ */ Symbol();

/** What the library's own callers may add to a job's options. */
export interface JobControls extends JobOptions {
  /** Receives how long a completed job took on its thread, without any wait before or after. */
  [ON_RUN]?: ((ms: number) => void) | undefined;
}

export const CONTROL_NAMES = ['signal', 'onProgress'] as const;

export function readControls(
  call: string,
  given: Partial<Record<keyof JobOptions, unknown>>,
): JobOptions {
  return {
    signal: readSignal(call, given.signal),
    onProgress: readCallback<ProgressCallback>(call, 'onProgress', given.onProgress),
  };
}

/** For the calls on which a format may be built. `readOptions` has left the symbol out of `given`. */
export function readTimedControls(
  call: string,
  given: Partial<Record<keyof JobOptions, unknown>>,
  options: unknown,
): JobControls {
  return { ...readControls(call, given), [ON_RUN]: (options as JobControls | undefined)?.[ON_RUN] };
}

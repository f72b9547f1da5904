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

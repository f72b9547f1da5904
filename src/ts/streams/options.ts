import { refuseExtra } from '../common/arguments.js';
import { readCallback, readInteger, readOptions, readSignal } from '../common/options.js';
import { optionNames } from '../hash-driver/checked-options.js';
import type { GivenOptions } from '../hash-driver/facts.js';
import { specOf } from '../hashers/define-hash.js';

/** What the calls for files and streams take besides the hash's own options. */
export interface StreamOptions {
  /** Aborting it cancels the source, and the call rejects with `signal.reason`. */
  signal?: AbortSignal | undefined;
  /**
   * Receives the bytes read so far, and their fraction of the whole: `undefined` while the size is
   * unknown, and exactly 1 at the end. If it throws, the call fails with that error.
   */
  onProgress?: ((fraction: number | undefined, bytes: number) => void) | undefined;
  /** The length in bytes of a source that does not know its own. It serves `onProgress` alone. */
  size?: number | undefined;
}

/**
 * Checks what all these calls take, and leaves the rest as given: the call's `ownNames`, and where
 * there is one hash, that hash's options.
 */
export function readStreamOptions(
  call: string,
  target: unknown,
  options: unknown,
  extra: unknown,
  ownNames: readonly string[] = [],
): GivenOptions & StreamOptions {
  refuseExtra(call, extra);
  const ofHash = typeof target === 'function' ? optionNames(specOf(call, target)) : [];
  const given = readOptions(call, options, [
    ...ofHash,
    ...ownNames,
    'signal',
    'onProgress',
    'size',
  ]);
  readSignal(call, given.signal);
  readCallback(call, 'onProgress', given.onProgress);
  if (given.size !== undefined) readInteger(call, 'size', given.size, [0, Number.MAX_SAFE_INTEGER]);
  return given;
}

// How an algorithm describes a key derivation to the generic task. src/c/kdf.h is the other side.
import type { Shape } from '../task/contract.js';

/** The parts of the work, and what the kernel must know of them. */
export interface KdfWork extends Shape {
  /** For `kdf_init`: whole numbers below 2^32. */
  readonly parameters: readonly number[];
}

export interface KdfPlan extends KdfWork {
  /** The size of the work area. */
  readonly memoryKiB: number;
  /** How many threads the parts can keep busy. */
  readonly threads: number;
}

/**
 * A tiny derivation, with its result from another implementation. It must reach all of the kernel's
 * hot code, and fit in the manifest's `checkBytes`.
 */
export interface KnownAnswer extends KdfWork {
  /** A character for each byte. */
  readonly inputs: readonly string[];
  readonly output: string;
}

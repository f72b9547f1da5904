import kernel256 from '#hash-kernel/skein256';
import kernel512 from '#hash-kernel/skein512';
import kernel1024 from '#hash-kernel/skein1024';
import type { Input } from '../common/bytes.js';
import { ANY_OUTPUT_LENGTH, type HashKernel } from '../hash-driver/facts.js';
import { groupOption } from '../hash-driver/number-options.js';
import { defineHash } from '../hashers/define-hash.js';
import type { Hash, LengthOptions } from '../hashers/types.js';

/** The shape of a Skein tree, which changes the result. */
export interface SkeinTree {
  /** A leaf has 2 ** `leaf` blocks. From 1 to 255. */
  leaf: number;
  /** A node has 2 ** `fanOut` children. From 1 to 255. */
  fanOut: number;
  /** At this level, one node takes all that is left. From 2 to 255. */
  maxHeight: number;
}

/** Options of Skein. An empty `key`, `personalization` or `nonce` is the same as none. */
export interface SkeinOptions extends LengthOptions {
  /** Makes the hash Skein-MAC. Any length. */
  key?: Input | undefined;
  /** Makes this use of the hash unrelated to every use with another value. */
  personalization?: Input | undefined;
  /** A value that differs from message to message, for randomised hashing. */
  nonce?: Input | undefined;
  /** Hashes the input as a tree of this shape. Default: Skein's sequential mode. */
  tree?: SkeinTree | undefined;
}

const TREE = /* @__PURE__ */ groupOption('tree', {
  leaf: [1, 255],
  fanOut: [1, 255],
  maxHeight: [2, 255],
});

/** Each level has at most half the blocks of the one below, and 2^53 bytes are at most 2^48 blocks. */
const MAX_LEVELS = 50;

function skein(name: string, blockLength: number, kernel: HashKernel): Hash<SkeinOptions> {
  return defineHash({
    name,
    kernel,
    options: [{ name: 'key' }, { name: 'personalization' }, { name: 'nonce' }, TREE],
    outputLength: blockLength,
    outputLengths: ANY_OUTPUT_LENGTH,
    blockLength,
    // A chaining value, and one more for each level of a tree. Its height is the group's third byte.
    stateLength: (values) => blockLength * (1 + Math.min(Number(values[3]) >> 16, MAX_LEVELS)),
    holdBack: 1,
  });
}

/**
 * Skein-256, version 1.3. The number is the size of the **state**; the output has any length, 32
 * bytes by default. What some libraries call Skein-256 is `skein512` with `outputLength: 32`.
 */
export const skein256 = /* @__PURE__ */ skein('skein256', 32, kernel256);
/**
 * Skein-512, version 1.3. The number is the size of the **state**; the output has any length, 64
 * bytes by default. A SHA-3 finalist, not a standard: choose it to match existing data.
 */
export const skein512 = /* @__PURE__ */ skein('skein512', 64, kernel512);
/**
 * Skein-1024, version 1.3. The number is the size of the **state**; the output has any length, 128
 * bytes by default.
 */
export const skein1024 = /* @__PURE__ */ skein('skein1024', 128, kernel1024);

import kernel256 from '#hash-kernel/blake256';
import kernel512 from '#hash-kernel/blake512';
import type { Input } from '../common/bytes.js';
import type { HashKernel } from '../hash-driver/facts.js';
import { defineHash } from '../hashers/define-hash.js';
import type { Hash } from '../hashers/types.js';

/** Options of BLAKE, the SHA-3 finalist. */
export interface BlakeOptions {
  /** Exactly 16 bytes for BLAKE-224 and 256, and 32 for the others. It is public, not a key. Default: zeros. */
  salt?: Input | undefined;
}

export function blake(name: string, outputLength: number, kernel: HashKernel): Hash<BlakeOptions> {
  const row = outputLength <= 32 ? 16 : 32; // Four words.
  return defineHash({
    name,
    kernel,
    options: [{ name: 'salt', lengths: [row, row] }],
    outputLength,
    blockLength: 4 * row,
    stateLength: 3 * row,
  });
}

/** BLAKE-224. A SHA-3 finalist, not a standard, and not BLAKE2: choose it to match existing data. */
export const blake224 = /* @__PURE__ */ blake('blake224', 28, kernel256);
/** BLAKE-256, as in Decred. A SHA-3 finalist, not a standard, and not BLAKE2: choose it to match existing data. */
export const blake256 = /* @__PURE__ */ blake('blake256', 32, kernel256);
/** BLAKE-384. A SHA-3 finalist, not a standard, and not BLAKE2: choose it to match existing data. */
export const blake384 = /* @__PURE__ */ blake('blake384', 48, kernel512);
/** BLAKE-512, as in X11. A SHA-3 finalist, not a standard, and not BLAKE2: choose it to match existing data. */
export const blake512 = /* @__PURE__ */ blake('blake512', 64, kernel512);

import bKernel from '#hash-kernel/blake2b';
import bpKernel from '#hash-kernel/blake2bp';
import sKernel from '#hash-kernel/blake2s';
import spKernel from '#hash-kernel/blake2sp';
import type { Input } from '../common/bytes.js';
import type { HashKernel } from '../hash-driver/facts.js';
import { defineHash } from '../hashers/define-hash.js';
import type { Hash, LengthOptions } from '../hashers/types.js';

/** Options of `blake2bp` and `blake2sp`. */
export interface Blake2ParallelOptions extends LengthOptions {
  /** Makes the hash a MAC. At most 64 bytes for BLAKE2b and BLAKE2bp, and 32 for the others. */
  key?: Input | undefined;
}

/** Options of `blake2b` and `blake2s`. */
export interface Blake2Options extends Blake2ParallelOptions {
  /** At most 16 bytes for BLAKE2b and 8 for BLAKE2s. A shorter one is padded with zeros. */
  salt?: Input | undefined;
  /** At most 16 bytes for BLAKE2b and 8 for BLAKE2s. A shorter one is padded with zeros. */
  personalization?: Input | undefined;
}

/** `size` is the length of the chaining value, and so of the longest digest and key. */
function common(name: string, size: number, kernel: HashKernel) {
  return {
    name,
    kernel,
    outputLength: size,
    outputLengths: [1, size],
    blockLength: 2 * size,
    addsBytes: true, // A key fills the first block.
  } as const;
}

function sequential(name: string, size: number, kernel: HashKernel): Hash<Blake2Options> {
  return defineHash({
    ...common(name, size, kernel),
    options: [
      { name: 'key', lengths: [0, size] },
      { name: 'salt', lengths: [0, size / 4] },
      { name: 'personalization', lengths: [0, size / 4] },
    ],
    stateLength: size,
    holdBack: 1,
  });
}

function parallel(name: string, size: number, kernel: HashKernel): Hash<Blake2ParallelOptions> {
  return defineHash({
    ...common(name, size, kernel),
    options: [{ name: 'key', lengths: [0, size] }],
    stateLength: 256 + size,
    stride: 512,
    holdBack: 512 - 2 * size + 1,
  });
}

/** BLAKE2b (RFC 7693), with 1 to 64 bytes of output; 64 by default. The length is hashed in. */
export const blake2b = /* @__PURE__ */ sequential('blake2b', 64, bKernel);
/** BLAKE2s (RFC 7693), with 1 to 32 bytes of output; 32 by default. The length is hashed in. */
export const blake2s = /* @__PURE__ */ sequential('blake2s', 32, sKernel);

/** BLAKE2bp: four BLAKE2b leaves in SIMD lanes. Its digests are not those of BLAKE2b. */
export const blake2bp = /* @__PURE__ */ parallel('blake2bp', 64, bpKernel);
/** BLAKE2sp: eight BLAKE2s leaves in SIMD lanes. Its digests are not those of BLAKE2s. */
export const blake2sp = /* @__PURE__ */ parallel('blake2sp', 32, spKernel);

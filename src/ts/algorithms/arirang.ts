import narrow from '../../../wasm/arirang256.scalar.wasm';
import wide from '../../../wasm/arirang512.scalar.wasm';
import { defineHash } from '../hashes/define.js';
import type { Hash } from '../hashes/types.js';

function arirang(name: string, outputLength: number, scalar: string): Hash {
  const stateLength = outputLength <= 32 ? 32 : 64;
  return defineHash({
    name,
    kernel: { scalar },
    outputLength,
    blockLength: 2 * stateLength,
    stateLength,
  });
}

/**
 * ARIRANG-224, dropped after round 1 of the SHA-3 competition. It has practical pseudo-collisions.
 * Not constant-time. Protect nothing with it: use `sha3_224`.
 */
export const arirang224 = /* @__PURE__ */ arirang('arirang224', 28, narrow);
/**
 * ARIRANG-256, dropped after round 1 of the SHA-3 competition. Preimages take 2^254 on paper.
 * Not constant-time. Protect nothing with it: use `sha3_256`.
 */
export const arirang256 = /* @__PURE__ */ arirang('arirang256', 32, narrow);
/**
 * ARIRANG-384, dropped after round 1 of the SHA-3 competition. It has practical pseudo-collisions.
 * Not constant-time. Protect nothing with it: use `sha3_384`.
 */
export const arirang384 = /* @__PURE__ */ arirang('arirang384', 48, wide);
/**
 * ARIRANG-512, dropped after round 1 of the SHA-3 competition. Preimages take 2^505 on paper.
 * Not constant-time. Protect nothing with it: use `sha3_512`.
 */
export const arirang512 = /* @__PURE__ */ arirang('arirang512', 64, wide);

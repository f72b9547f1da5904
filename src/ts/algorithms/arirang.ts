import kernel256 from '#hash-kernel/arirang256';
import kernel512 from '#hash-kernel/arirang512';
import type { HashKernel } from '../hash-driver/facts.js';
import { defineHash } from '../hashers/define-hash.js';
import type { Hash } from '../hashers/types.js';

function arirang(name: string, outputLength: number, kernel: HashKernel): Hash {
  const stateLength = outputLength <= 32 ? 32 : 64;
  return defineHash({
    name,
    kernel,
    outputLength,
    blockLength: 2 * stateLength,
    stateLength,
  });
}

/**
 * ARIRANG-224, dropped after round 1 of the SHA-3 competition. It has practical pseudo-collisions.
 * Not constant-time. Protect nothing with it: use `sha3_224`.
 */
export const arirang224 = /* @__PURE__ */ arirang('arirang224', 28, kernel256);
/**
 * ARIRANG-256, dropped after round 1 of the SHA-3 competition. Preimages take 2^254 on paper.
 * Not constant-time. Protect nothing with it: use `sha3_256`.
 */
export const arirang256 = /* @__PURE__ */ arirang('arirang256', 32, kernel256);
/**
 * ARIRANG-384, dropped after round 1 of the SHA-3 competition. It has practical pseudo-collisions.
 * Not constant-time. Protect nothing with it: use `sha3_384`.
 */
export const arirang384 = /* @__PURE__ */ arirang('arirang384', 48, kernel512);
/**
 * ARIRANG-512, dropped after round 1 of the SHA-3 competition. Preimages take 2^505 on paper.
 * Not constant-time. Protect nothing with it: use `sha3_512`.
 */
export const arirang512 = /* @__PURE__ */ arirang('arirang512', 64, kernel512);

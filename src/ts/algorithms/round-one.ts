// BLAKE, Grøstl and Skein as they were submitted to the SHA-3 competition in 2008.
import blake32r1Kernel from '#hash-kernel/blake32r1';
import blake64r1Kernel from '#hash-kernel/blake64r1';
import groestl256r1Kernel from '#hash-kernel/groestl256r1';
import groestl512r1Kernel from '#hash-kernel/groestl512r1';
import skein256r1Kernel from '#hash-kernel/skein256r1';
import skein512r1Kernel from '#hash-kernel/skein512r1';
import skein1024r1Kernel from '#hash-kernel/skein1024r1';
import { ANY_OUTPUT_LENGTH, type HashKernel } from '../hash-driver/facts.js';
import { defineHash } from '../hashers/define-hash.js';
import type { Hash } from '../hashers/types.js';
import { blake } from './blake.js';
import { groestl } from './groestl.js';
import type { SkeinOptions } from './skein.js';

function skein(
  name: string,
  blockLength: number,
  kernel: HashKernel,
): Hash<Pick<SkeinOptions, 'outputLength' | 'key'>> {
  return defineHash({
    name,
    kernel,
    options: [{ name: 'key' }],
    outputLength: blockLength,
    outputLengths: ANY_OUTPUT_LENGTH,
    blockLength,
    stateLength: blockLength,
    holdBack: 1,
  });
}

/**
 * BLAKE-32 of 2008: BLAKE-256 with 10 rounds instead of 14. We know of no attack on it, but its
 * designers added the rounds for margin. No address depends on the input. Use `blake256` or `blake2s`.
 */
export const blake32r1 = /* @__PURE__ */ blake('blake32r1', 32, blake32r1Kernel);
/**
 * BLAKE-64 of 2008: BLAKE-512 with 14 rounds instead of 16. We know of no attack on it, but its
 * designers added the rounds for margin. No address depends on the input. Use `blake512` or `blake2b`.
 */
export const blake64r1 = /* @__PURE__ */ blake('blake64r1', 64, blake64r1Kernel);

/**
 * Grøstl-0 of 2008, with 256 bits. It was replaced because its two permutations were too alike.
 * We know of no attack on the full function. Its scalar build is not constant-time.
 * Use `groestl256` or `sha3_256`.
 */
export const groestl256r1 = /* @__PURE__ */ groestl('groestl256r1', 32, groestl256r1Kernel);
/**
 * Grøstl-0 of 2008, with 512 bits. It was replaced because its two permutations were too alike.
 * We know of no attack on the full function. Its scalar build is not constant-time.
 * Use `groestl512` or `sha3_512`.
 */
export const groestl512r1 = /* @__PURE__ */ groestl('groestl512r1', 64, groestl512r1Kernel);

/**
 * Skein-256 in version 1.1 of 2008; the number is the size of the state. We know of no attack on
 * it, but its constants were since replaced. No address depends on the input. Use `skein256`.
 */
export const skein256r1 = /* @__PURE__ */ skein('skein256r1', 32, skein256r1Kernel);
/**
 * Skein-512 in version 1.1 of 2008; the number is the size of the state. We know of no attack on
 * it, but its constants were since replaced. No address depends on the input. Use `skein512`.
 */
export const skein512r1 = /* @__PURE__ */ skein('skein512r1', 64, skein512r1Kernel);
/**
 * Skein-1024 in version 1.1 of 2008; the number is the size of the state. We know of no attack on
 * it, but its constants were since replaced. No address depends on the input. Use `skein1024`.
 */
export const skein1024r1 = /* @__PURE__ */ skein('skein1024r1', 128, skein1024r1Kernel);

import kernel160 from '#hash-kernel/fsb160';
import kernel224 from '#hash-kernel/fsb224';
import kernel256 from '#hash-kernel/fsb256';
import kernel384 from '#hash-kernel/fsb384';
import kernel512 from '#hash-kernel/fsb512';
import piInBase64 from '../../../wasm/fsb-pi.bin';
import { fromLatin1 } from '../common/latin1.js';
import type { HashKernel } from '../hash-driver/facts.js';
import { defineHash } from '../hashers/define-hash.js';
import type { Hash } from '../hashers/types.js';

/** The digits of pi, from which the kernel derives its matrix. */
const table = () => fromLatin1(atob(piInBase64));

function fsb(bits: number, stateLength: number, blockLength: number, kernel: HashKernel): Hash {
  return defineHash({
    name: `fsb${bits}`,
    kernel,
    table,
    outputLength: bits / 8,
    blockLength,
    stateLength,
  });
}

/**
 * FSB-160, dropped after round 1 of the SHA-3 competition. Earlier parameters were broken; we know
 * of no break of these. Not constant-time, and it brings a table of 272 KB. Use `kt128` or SHA-3.
 */
export const fsb160 = /* @__PURE__ */ fsb(160, 80, 60, kernel160);
/**
 * FSB-224, dropped after round 1 of the SHA-3 competition. Earlier parameters were broken; we know
 * of no break of these. Not constant-time, and it brings a table of 272 KB. Use `kt128` or SHA-3.
 */
export const fsb224 = /* @__PURE__ */ fsb(224, 112, 84, kernel224);
/**
 * FSB-256, dropped after round 1 of the SHA-3 competition. Earlier parameters were broken; we know
 * of no break of these. Not constant-time, and it brings a table of 272 KB. Use `kt128` or SHA-3.
 */
export const fsb256 = /* @__PURE__ */ fsb(256, 128, 96, kernel256);
/**
 * FSB-384, dropped after round 1 of the SHA-3 competition. Earlier parameters were broken; we know
 * of no break of these. Not constant-time, and it brings a table of 272 KB. Use `kt128` or SHA-3.
 */
export const fsb384 = /* @__PURE__ */ fsb(384, 184, 115, kernel384);
/**
 * FSB-512, dropped after round 1 of the SHA-3 competition. Earlier parameters were broken; we know
 * of no break of these. Not constant-time, and it brings a table of 272 KB. Use `kt128` or SHA-3.
 */
export const fsb512 = /* @__PURE__ */ fsb(512, 248, 155, kernel512);

import table from '../../../wasm/fsb-pi.bin';
import fsb160Scalar from '../../../wasm/fsb160.scalar.wasm';
import fsb160Simd from '../../../wasm/fsb160.simd.wasm';
import fsb224Scalar from '../../../wasm/fsb224.scalar.wasm';
import fsb224Simd from '../../../wasm/fsb224.simd.wasm';
import fsb256Scalar from '../../../wasm/fsb256.scalar.wasm';
import fsb256Simd from '../../../wasm/fsb256.simd.wasm';
import fsb384Scalar from '../../../wasm/fsb384.scalar.wasm';
import fsb384Simd from '../../../wasm/fsb384.simd.wasm';
import fsb512Scalar from '../../../wasm/fsb512.scalar.wasm';
import fsb512Simd from '../../../wasm/fsb512.simd.wasm';
import { fromLatin1 } from '../common/base64.js';
import { defineHash } from '../hashes/define.js';
import type { Session } from '../hashes/session.js';
import type { Hash } from '../hashes/types.js';
import type { Build } from '../platform/types.js';

/** Has the kernel derive its matrix from the digits of pi. */
function prepare(session: Session): void {
  const pi = fromLatin1(atob(table));
  const { kernel, bytes, window } = session.lend<{ hash_prepare(pi: number): void }>(pi.length);
  bytes.set(pi, window);
  kernel.hash_prepare(window);
  session.close();
}

function fsb(
  bits: number,
  stateLength: number,
  blockLength: number,
  scalar: Build,
  simd: Build,
): Hash {
  return defineHash({
    name: `fsb${bits}`,
    kernel: { scalar, simd },
    prepare,
    outputLength: bits / 8,
    blockLength,
    stateLength,
  });
}

/**
 * FSB-160, dropped after round 1 of the SHA-3 competition. Earlier parameters were broken; we know
 * of no break of these. Not constant-time, and it brings a table of 272 KB. Use `kt128` or SHA-3.
 */
export const fsb160 = /* @__PURE__ */ fsb(160, 80, 60, fsb160Scalar, fsb160Simd);
/**
 * FSB-224, dropped after round 1 of the SHA-3 competition. Earlier parameters were broken; we know
 * of no break of these. Not constant-time, and it brings a table of 272 KB. Use `kt128` or SHA-3.
 */
export const fsb224 = /* @__PURE__ */ fsb(224, 112, 84, fsb224Scalar, fsb224Simd);
/**
 * FSB-256, dropped after round 1 of the SHA-3 competition. Earlier parameters were broken; we know
 * of no break of these. Not constant-time, and it brings a table of 272 KB. Use `kt128` or SHA-3.
 */
export const fsb256 = /* @__PURE__ */ fsb(256, 128, 96, fsb256Scalar, fsb256Simd);
/**
 * FSB-384, dropped after round 1 of the SHA-3 competition. Earlier parameters were broken; we know
 * of no break of these. Not constant-time, and it brings a table of 272 KB. Use `kt128` or SHA-3.
 */
export const fsb384 = /* @__PURE__ */ fsb(384, 184, 115, fsb384Scalar, fsb384Simd);
/**
 * FSB-512, dropped after round 1 of the SHA-3 competition. Earlier parameters were broken; we know
 * of no break of these. Not constant-time, and it brings a table of 272 KB. Use `kt128` or SHA-3.
 */
export const fsb512 = /* @__PURE__ */ fsb(512, 248, 155, fsb512Scalar, fsb512Simd);

import kernel256 from '#hash-kernel/groestl256';
import kernel512 from '#hash-kernel/groestl512';
import type { HashKernel } from '../hash-driver/facts.js';
import { defineHash } from '../hashers/define-hash.js';
import type { Hash } from '../hashers/types.js';

export function groestl(name: string, outputLength: number, kernel: HashKernel): Hash {
  const blockLength = outputLength <= 32 ? 64 : 128;
  return defineHash({ name, kernel, outputLength, blockLength, stateLength: blockLength });
}

/** Grøstl-224. A SHA-3 finalist, for matching existing data. Its scalar build is not constant-time. */
export const groestl224 = /* @__PURE__ */ groestl('groestl224', 28, kernel256);
/** Grøstl-256. A SHA-3 finalist, for matching existing data. Its scalar build is not constant-time. */
export const groestl256 = /* @__PURE__ */ groestl('groestl256', 32, kernel256);
/** Grøstl-384. A SHA-3 finalist, for matching existing data. Its scalar build is not constant-time. */
export const groestl384 = /* @__PURE__ */ groestl('groestl384', 48, kernel512);
/** Grøstl-512. A SHA-3 finalist, for matching existing data. Its scalar build is not constant-time. */
export const groestl512 = /* @__PURE__ */ groestl('groestl512', 64, kernel512);

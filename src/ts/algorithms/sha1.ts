import kernel from '#hash-kernel/sha1';
import { defineHash } from '../hashers/define-hash.js';

/**
 * SHA-1 (FIPS 180-4). It is broken: an attacker can make two inputs with one digest. Use it only to
 * match what exists, such as Git's object names and one-time codes, and never for signatures.
 */
export const sha1 = /* @__PURE__ */ defineHash({
  name: 'sha1',
  platformName: 'SHA-1',
  kernel,
  outputLength: 20,
  blockLength: 64,
  stateLength: 20,
});

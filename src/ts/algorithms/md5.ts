import kernel from '#hash-kernel/md5';
import { defineHash } from '../hashers/define-hash.js';

/**
 * MD5 (RFC 1321). It is broken: anyone can make two inputs with one digest in seconds. Use it only
 * to match what exists, such as `Content-MD5` and ETags, and never for passwords or signatures.
 */
export const md5 = /* @__PURE__ */ defineHash({
  name: 'md5',
  kernel,
  outputLength: 16,
  blockLength: 64,
  stateLength: 16,
});

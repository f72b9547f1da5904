import kernel from '#hash-kernel/sha256';
import { defineHash } from '../hashes/define.js';

/** SHA-256 (FIPS 180-4). To authenticate a message, use `hmac`: a key put before it is not safe. */
export const sha256 = /* @__PURE__ */ defineHash({
  name: 'sha256',
  kernel,
  outputLength: 32,
  blockLength: 64,
  stateLength: 32,
});

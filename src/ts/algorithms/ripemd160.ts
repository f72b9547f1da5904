import kernel from '#hash-kernel/ripemd160';
import { defineHash } from '../hashers/define-hash.js';

/**
 * RIPEMD-160 (ISO/IEC 10118-3), as in Bitcoin's addresses. It is unbroken, but its short digest
 * gives only 80 bits against collisions. To authenticate a message, use `hmac`.
 */
export const ripemd160 = /* @__PURE__ */ defineHash({
  name: 'ripemd160',
  kernel,
  outputLength: 20,
  blockLength: 64,
  stateLength: 20,
});

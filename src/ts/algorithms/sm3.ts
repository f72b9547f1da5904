import kernel from '#hash-kernel/sm3';
import { defineHash } from '../hashers/define-hash.js';

/** SM3 (GB/T 32905-2016), China's standard hash. To authenticate a message, use `hmac`. */
export const sm3 = /* @__PURE__ */ defineHash({
  name: 'sm3',
  kernel,
  outputLength: 32,
  blockLength: 64,
  stateLength: 32,
});

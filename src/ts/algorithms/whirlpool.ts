import kernel from '#hash-kernel/whirlpool';
import { defineHash } from '../hashers/define-hash.js';

/**
 * Whirlpool (ISO/IEC 10118-3), in its final version of 2003. It reads tables at addresses that
 * depend on the input, so its timing can leak a secret.
 */
export const whirlpool = /* @__PURE__ */ defineHash({
  name: 'whirlpool',
  kernel,
  outputLength: 64,
  blockLength: 64,
  stateLength: 64,
});

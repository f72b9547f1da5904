import { SMALL, wordBits } from '../kernel-flags.js';

export default {
  // `hash_many` has a second state on the stack.
  blake3: {
    sources: ['blake3/blake3.c'],
    flags: [...wordBits(32), ...SMALL],
    builds: ['simd', 'wide', 'scalar'],
    stackBytes: 3072,
  },
};

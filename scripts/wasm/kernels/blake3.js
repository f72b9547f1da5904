import { wordBits } from '../kernel-flags.js';

export default {
  // `hash_many` has a second state on the stack.
  blake3: {
    sources: ['blake3/blake3.c'],
    flags: wordBits(32),
    builds: ['wide', 'simd', 'scalar'],
    stackBytes: 3840,
  },
};

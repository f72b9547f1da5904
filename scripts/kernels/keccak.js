import { SIMD_FOR_MANY, SMALL } from '../kernel-flags.js';

export default {
  // The flags keep a single message's code the same in both twins.
  sha3: {
    sources: ['keccak/sha3.c'],
    flags: ['-fno-vectorize', '-fno-slp-vectorize'],
    stackBytes: 1280,
    ...SIMD_FOR_MANY,
  },
  'kangaroo-twelve': {
    sources: ['keccak/kangaroo_twelve.c'],
    flags: [...SMALL, '-Oz'],
    builds: ['simd', 'wide', 'scalar'],
  },
};

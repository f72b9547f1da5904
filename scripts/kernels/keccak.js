import { SCALAR_ONLY, SMALL } from '../kernel-flags.js';

export default {
  sha3: { sources: ['keccak/sha3.c'], builds: SCALAR_ONLY },
  'kangaroo-twelve': { sources: ['keccak/kangaroo_twelve.c'], flags: [...SMALL, '-Oz'] },
};

import { SMALL } from '../kernel-flags.js';

export default {
  sha3: { sources: ['keccak/sha3.c'] },
  'kangaroo-twelve': { sources: ['keccak/kangaroo_twelve.c'], flags: [...SMALL, '-Oz'] },
};

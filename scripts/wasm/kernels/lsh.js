import { wordBits } from '../kernel-flags.js';

export default {
  lsh256: { sources: ['lsh/lsh.c'], flags: wordBits(32) },
  lsh512: { sources: ['lsh/lsh.c'], flags: wordBits(64) },
};

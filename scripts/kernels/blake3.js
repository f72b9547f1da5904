import { wordBits } from '../kernel-flags.js';

export default {
  blake3: { sources: ['blake3/blake3.c'], flags: wordBits(32), stackBytes: 3072 },
};

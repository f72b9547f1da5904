import { SHUFFLE_BOUND, SMALL, wordBits } from '../kernel-flags.js';

const sequential = { sources: ['blake2/sequential.c'], needs: SHUFFLE_BOUND };

export default {
  blake2b: { ...sequential, flags: [...wordBits(64), ...SMALL] },
  blake2s: { ...sequential, flags: wordBits(32) },
  blake2bp: { sources: ['blake2/parallel.c'], flags: wordBits(64) },
  blake2sp: { sources: ['blake2/parallel.c'], flags: wordBits(32) },
};

import { IN_ROWS, wordBits } from '../kernel-flags.js';

// They need next to no stack, and wiping it is part of every short call.
const sequential = { sources: ['blake2/sequential.c'], needs: IN_ROWS, stackBytes: 128 };

export default {
  blake2b: { ...sequential, flags: wordBits(64) },
  blake2s: { ...sequential, flags: wordBits(32) },
  blake2bp: { sources: ['blake2/parallel.c'], flags: wordBits(64) },
  blake2sp: { sources: ['blake2/parallel.c'], flags: wordBits(32) },
};

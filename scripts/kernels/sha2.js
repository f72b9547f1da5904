import { SIMD_FOR_MANY } from '../kernel-flags.js';

export default {
  sha256: { sources: ['sha2/sha256.c'], ...SIMD_FOR_MANY },
  sha512: { sources: ['sha2/sha512.c'] },
};

import { RENUMBER_LOCALS, SHUFFLE_BOUND, SMALL } from '../kernel-flags.js';

const sources = ['argon2/argon2.c', 'argon2/blake2b.c'];
const PAIR_SHUFFLES = ['fastShuffles', 'fastPairShuffles'];

// The deepest call takes under 6 KiB of stack. The known answer has a matrix of 8 blocks.
const kdf = { constantBytes: 4096, stateBytes: 2048, stackBytes: 7168, checkBytes: 8192 };

export default {
  argon2: {
    sources,
    kdf,
    flags: SMALL,
    passes: RENUMBER_LOCALS,
    // Unless it is fused, the wide build is the slowest with SIMD.
    builds: ['arm64', 'simd', 'few-shuffles', 'wide', 'scalar'],
    needs: { simd: PAIR_SHUFFLES, wide: PAIR_SHUFFLES },
  },
  'argon2-memory64': {
    sources,
    kdf: { ...kdf, is64Bit: true },
    flags: SMALL,
    passes: RENUMBER_LOCALS,
    needs: SHUFFLE_BOUND,
  },
};

const sources = ['argon2/argon2.c', 'argon2/blake2b.c'];

// The hot code is unrolled and vectorised by hand. Where Clang does the same to the rest, a hash takes
// 2% longer for the first and up to 7% for the second.
const flags = ['-Os', '-fno-vectorize', '-fno-slp-vectorize'];

// The deepest call takes under 6 KiB of stack. The known answer has a matrix of 8 blocks.
const kdf = { constantBytes: 4096, stateBytes: 3072, stackBytes: 7168, checkBytes: 8192 };

export default {
  argon2: {
    sources,
    flags,
    kdf,
    builds: ['arm64', 'simd', 'few-shuffles', 'scalar'],
    needs: { simd: ['fastShuffles', 'fastPairShuffles'] },
  },
  'argon2-memory64': {
    sources,
    flags,
    kdf: { ...kdf, is64Bit: true },
    needs: { simd: ['fastShuffles'] },
  },
};

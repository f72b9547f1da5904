// Settings that several rows of the manifest share.

export const wordBits = (bits) => [`-DWORD_BITS=${bits}`];

// For kernels with a size budget. Their hot code is unrolled and vectorised by hand, and the rest
// then has the same bytes in both twins, which gzip stores once.
export const SMALL = ['-Os', '-fno-vectorize', '-fno-slp-vectorize'];

export const SCALAR_ONLY = ['scalar'];

/** For a SIMD build that shuffles so much that its scalar twin is faster where shuffles are slow. */
export const SHUFFLE_BOUND = { simd: ['fastShuffles'] };

/** For a kernel whose SIMD serves only `hashMany`. On one message its twins tie, but for noise. */
export const SIMD_FOR_MANY = { isRaced: false };

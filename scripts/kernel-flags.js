// Settings that several rows of the manifest share.

export const wordBits = (bits) => [`-DWORD_BITS=${bits}`];

export const SCALAR_ONLY = ['scalar'];

/** For a SIMD build that shuffles so much that its scalar twin is faster where shuffles are slow. */
export const SHUFFLE_BOUND = { simd: ['fastShuffles'] };

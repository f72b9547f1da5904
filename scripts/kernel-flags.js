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

/** Clang gives each of many like steps other locals. These make the steps alike, so that they pack smaller. */
export const RENUMBER_LOCALS = ['--ssa-nomerge', '--coalesce-locals', '--vacuum'];

/** That, and values used once lose their locals. It moves some steps, which costs Argon2 up to 1%. */
export const FOLD_LOCALS = RENUMBER_LOCALS.toSpliced(1, 0, '--simplify-locals-notee-nostructure');

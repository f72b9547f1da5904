// Settings that several rows of the manifest share.

export const wordBits = (bits) => [`-DWORD_BITS=${bits}`];

export const SCALAR_ONLY = ['scalar'];

/**
 * For a SIMD build that keeps BLAKE's sixteen words in four rows, and so is one chain of vector steps
 * and shuffles. Its scalar twin is faster where shuffles are slow, and is predicted to be faster
 * where the words fit in scalar registers.
 */
export const IN_ROWS = { simd: ['fastShuffles', 'fewRegisters'] };

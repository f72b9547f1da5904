// The generator of each CRC, and arithmetic modulo it.
// A word is a polynomial over GF(2) whose top bit is the coefficient of x^0.
#pragma once

#include "../word.h"

// GENERATOR leaves out the term x^WORD_BITS.
//
// LAGS describe a multiple of the generator that has few terms, for sparse.h: with d the last lag,
// it is x^d plus x^(d - lag) for every lag. The first set is from Russell's "Chorba" (2024).
#if defined CRC32
static const word GENERATOR = 0xEDB88320;
static const uint32_t LAGS[] = {145, 183, 211, 300};
#elif defined CRC32C
static const word GENERATOR = 0x82F63B78;
// Half of each would do too, but at a lag of 65 a load must wait for a store that is too recent.
static const uint32_t LAGS[] = {130, 310, 340, 390, 418};
#elif defined CRC64NVME
static const word GENERATOR = 0x9A6C9329AC4BC9B5;
static const uint32_t LAGS[] = {92, 118, 648, 718, 931, 938, 972, 1079};
#endif

static const word X_TO_THE_8 = (word)1 << (WORD_BITS - 9);

INLINE word times_x(word a) { return a >> 1 ^ (GENERATOR & -(a & 1)); }

NOINLINE static word multiply(word a, word b) {
  word product = 0;
  ROLLED for (int i = 0; i < WORD_BITS; i++, a <<= 1, b = times_x(b)) {
    product ^= b & -(a >> (WORD_BITS - 1));
  }
  return product;
}

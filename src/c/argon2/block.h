// A block of RFC 9106: 8 rows of 16 words.
#pragma once

#include "../vector.h"

enum { BLOCK_WORDS = 128 };

// Each form of `compress` keeps the words in an order of its own, which its `place_of` gives.
typedef union {
  _Alignas(64) u64x2 vectors[BLOCK_WORDS / 2];
  uint64_t words[BLOCK_WORDS];
} block;

#define EACH(i, count) UNROLL for (int i = 0; i < (count); i++)

// WebAssembly has no prefetch. Reading a word of each cache line at least overlaps their misses.
INLINE void prefetch(const block *b) {
  OPAQUE(b);
  EACH(line, BLOCK_WORDS / 8) (void)((const volatile uint64_t *)b->words + 8 * line)[0];
}

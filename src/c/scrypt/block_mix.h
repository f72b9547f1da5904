// Salsa20/8 and scryptBlockMix: sections 3 and 4 of RFC 7914.
#pragma once

#include "../vector.h"

// Position i holds word 5i mod 16. So each vector is a diagonal of Salsa's matrix, and four
// quarter-rounds go at once. Word 0 keeps its place.
typedef union {
  u32x4 diagonals[4];
  uint32_t words[16];
} block;

INLINE void to_diagonals(block *out, const block *in) {
  UNROLL for (int i = 0; i < 16; i++) out->words[i] = in->words[5 * i % 16];
}

INLINE void from_diagonals(block *out, const block *in) {
  UNROLL for (int i = 0; i < 16; i++) out->words[5 * i % 16] = in->words[i];
}

INLINE void salsa(u32x4 x[4]) {
  u32x4 a = x[0], b = x[1], c = x[2], d = x[3];
  UNROLL for (int round = 0; round < 8; round++) {
    b ^= rotate_right(a + d, 32 - 7);
    c ^= rotate_right(b + a, 32 - 9);
    d ^= rotate_right(c + b, 32 - 13);
    a ^= rotate_right(d + c, 32 - 18);
    u32x4 old_b = b; // Columns become rows, and rows columns.
    b = TURN(d, 1), c = TURN(c, 2), d = TURN(old_b, 3);
  }
  x[0] += a, x[1] += b, x[2] += c, x[3] += d;
}

// Writes part of scryptBlockMix(x), or of scryptBlockMix(x ^ v) if `has_v`: what comes of the pairs
// of blocks from `first` up to `end`. The pairs before them must have been done.
INLINE void block_mix(block *out, const block *x, const block *v, int has_v, uint32_t r,
                      uint32_t first, uint32_t end) {
#define INPUT(i, k) (has_v ? x[i].diagonals[k] ^ v[i].diagonals[k] : x[i].diagonals[k])
  u32x4 t[4];
  if (first == 0) UNROLL for (int k = 0; k < 4; k++) t[k] = INPUT(2 * r - 1, k);
  else UNROLL for (int k = 0; k < 4; k++) t[k] = out[r + first - 1].diagonals[k];

  ROLLED for (uint32_t i = 2 * first; i < 2 * end; i++) {
    UNROLL for (int k = 0; k < 4; k++) t[k] ^= INPUT(i, k);
    salsa(t);
    UNROLL for (int k = 0; k < 4; k++) out[i / 2 + i % 2 * r].diagonals[k] = t[k];
  }
#undef INPUT
}

NOINLINE static void mix(block *out, const block *x, uint32_t r, uint32_t first, uint32_t end) {
  block_mix(out, x, NULL, 0, r, first, end);
}

enum { PREFETCHED_BLOCKS = 32 };

// `v` is seldom in a cache. Reading a word of each block first overlaps the waits for them.
NOINLINE static void mix_with(block *out, const block *x, const block *v, uint32_t r,
                              uint32_t first, uint32_t end) {
  ROLLED for (uint32_t i = 2 * first; i < min_u32(2 * end, PREFETCHED_BLOCKS); i++) {
    (void)*(const volatile uint32_t *)v[i].words;
  }
  block_mix(out, x, v, 1, r, first, end);
}

// The compression function G of RFC 9106 section 3.5, a word at a time. It is the scalar twin, and
// the one to read first. No branch or address depends on the blocks.
#pragma once

#include "block.h"

// The words of a block stay in the RFC's order.
INLINE uint32_t place_of(uint32_t word) { return word; }

// Volatile, so that only the four words of one GB are in registers at a time.
typedef volatile uint64_t *words;

// With an opaque base, the offsets from it fold into the loads and stores.
INLINE words words_from(const void *start, uint32_t first) {
  words base = (words)start + first;
  OPAQUE(base);
  return base;
}

// a + b + 2 * trunc(a) * trunc(b).
INLINE uint64_t multiply_add(uint64_t a, uint64_t b) {
  uint64_t product = (a & UINT32_MAX) * (b & UINT32_MAX);
  OPAQUE(product); // Clang would double a factor instead, which then needs a 33-bit mask.
  return a + b + 2 * product;
}

// GB of section 3.6.
INLINE void gb(uint64_t *a, uint64_t *b, uint64_t *c, uint64_t *d) {
  *a = multiply_add(*a, *b);
  *d = rotate_right(*d ^ *a, 32);
  *c = multiply_add(*c, *d);
  *b = rotate_right(*b ^ *c, 24);
  *a = multiply_add(*a, *b);
  *d = rotate_right(*d ^ *a, 16);
  *c = multiply_add(*c, *d);
  *b = rotate_right(*b ^ *c, 63);
}

// The words that each of P's eight GB takes: first the columns of a 4x4 matrix, then its diagonals.
static const int GB_WORDS[8][4] = {
    {0, 4, 8, 12},  {1, 5, 9, 13},  {2, 6, 10, 14}, {3, 7, 11, 15},
    {0, 5, 10, 15}, {1, 6, 11, 12}, {2, 7, 8, 13},  {3, 4, 9, 14},
};

// The permutation P of section 3.6 on the row `v`, which it overwrites. Its eight outputs, of two
// words each, go down a column of another block from `column` on.
INLINE void permute(words v, words column) {
  EACH(g, 8) {
    const int *at = GB_WORDS[g];
    uint64_t x[4] = {v[at[0]], v[at[1]], v[at[2]], v[at[3]]};
    gb(&x[0], &x[1], &x[2], &x[3]);
    EACH(i, 4) *(g < 4 ? v + at[i] : column + at[i] / 2 * 16 + at[i] % 2) = x[i];
  }
}

// Sets `out` to G(x, y) ^ old. `out` may be any of the three.
NOINLINE static void compress(block *out, const block *x, const block *y, const block *old) {
  uint64_t both[2 * BLOCK_WORDS], *z = both;
  // R = X ^ Y. One copy becomes Z, and the other waits in `out`.
  ROLLED for (uint32_t at = 0; at < BLOCK_WORDS; at += 4) {
    words to_z = words_from(z, at), to_out = words_from(out, at);
    words from_x = words_from(x, at), from_y = words_from(y, at);
    words from_old = words_from(old, at);
    EACH(i, 4) {
      uint64_t r = from_x[i] ^ from_y[i];
      to_z[i] = r;
      to_out[i] = from_old[i] ^ r;
    }
  }
  // P on the rows gives Q, and P on the columns of Q gives Z. Each pass writes its rows as the
  // columns of the other half of `both`, so the second finds Q's columns as rows, and turns them
  // back.
  ROLLED for (uint32_t row = 0; row < 16; row++) {
    permute(words_from(z, 16 * row), words_from(z, (row < 8 ? BLOCK_WORDS : 0) + row % 8 * 2));
  }
  // G = Z ^ R.
  ROLLED for (uint32_t at = 0; at < BLOCK_WORDS; at += 4) {
    words from_z = words_from(z, at), to_out = words_from(out, at);
    EACH(i, 4) to_out[i] ^= from_z[i];
  }
}

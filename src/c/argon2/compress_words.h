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
INLINE void gb(words word_a, words word_b, words word_c, words word_d) {
  uint64_t a = *word_a, b = *word_b, c = *word_c, d = *word_d;
  a = multiply_add(a, b);
  d = rotate_right(d ^ a, 32);
  c = multiply_add(c, d);
  b = rotate_right(b ^ c, 24);
  a = multiply_add(a, b);
  d = rotate_right(d ^ a, 16);
  c = multiply_add(c, d);
  b = rotate_right(b ^ c, 63);
  *word_a = a, *word_b = b, *word_c = c, *word_d = d;
}

// From one of P's eight inputs to the next, in words. An input is a register of two words.
enum { ALONG_A_ROW = 2, DOWN_A_COLUMN = 16 };

// The permutation P of section 3.6, in place.
INLINE void permute(words first, int stride) {
#define V(i) (first + (i) / 2 * stride + (i) % 2)
  gb(V(0), V(4), V(8), V(12));
  gb(V(1), V(5), V(9), V(13));
  gb(V(2), V(6), V(10), V(14));
  gb(V(3), V(7), V(11), V(15));

  gb(V(0), V(5), V(10), V(15));
  gb(V(1), V(6), V(11), V(12));
  gb(V(2), V(7), V(8), V(13));
  gb(V(3), V(4), V(9), V(14));
#undef V
}

// Sets `out` to G(x, y), or with `keep_old` XORs that into it. `out` may be `x` or `y`.
NOINLINE static void compress(block *out, const block *x, const block *y, int keep_old) {
  block scratch, *z = &scratch;
  // R = X ^ Y. One copy becomes Z, and the other waits in `out`.
  ROLLED for (uint32_t at = 0; at < BLOCK_WORDS; at += 4) {
    words to_z = words_from(z, at), to_out = words_from(out, at);
    words from_x = words_from(x, at), from_y = words_from(y, at);
    uint64_t r[4];
    EACH(i, 4) to_z[i] = r[i] = from_x[i] ^ from_y[i];
    if (keep_old)
      EACH(i, 4) r[i] ^= to_out[i];
    EACH(i, 4) to_out[i] = r[i];
  }
  ROLLED for (uint32_t row = 0; row < 8; row++) permute(words_from(z, 16 * row), ALONG_A_ROW);
  ROLLED for (uint32_t column = 0; column < 8; column++) {
    permute(words_from(z, 2 * column), DOWN_A_COLUMN);
  }
  // G = Z ^ R.
  ROLLED for (uint32_t at = 0; at < BLOCK_WORDS; at += 4) {
    words from_z = words_from(z, at), to_out = words_from(out, at);
    EACH(i, 4) to_out[i] ^= from_z[i];
  }
}

// The compression function G of RFC 9106 section 3.5, a word at a time, for the scalar twin.
// No branch or address depends on the blocks.
#pragma once

#include "block.h"

// Not inlined, so that its callers have the same bytes in every build, which gzip stores once.
NOINLINE static uint32_t place_of(uint32_t word) {
  OPAQUE(word);
  return word;
}

// Volatile, so that only the four words of one GB are live at a time.
typedef volatile uint64_t *words;

// With an opaque base, the offsets from it fold into the loads and stores.
INLINE words words_from(const void *start, uint32_t first) {
  words base = (words)start + first;
  OPAQUE(base);
  return base;
}

// P of section 3.6 on a row, which it overwrites. The result goes into a column of `out`.
INLINE void permute(words row, words out) {
  EACH(g, 8) {
    int slant = g / 4, at[4];
    uint64_t v[4];
    EACH(i, 4) v[i] = row[at[i] = 4 * i + (g + i * slant) % 4];
    EACH(step, 4) {
      int sum = step % 2 * 2;
      uint64_t product = (v[sum] & UINT32_MAX) * (v[sum + 1] & UINT32_MAX);
      OPAQUE(product); // Clang would double a factor instead, which then needs a 33-bit mask.
      v[sum] += v[sum + 1] + 2 * product;
      v[3 - sum] = rotate_right(v[3 - sum] ^ v[sum], ROTATIONS[step]);
    }
    EACH(i, 4) *(slant ? out + at[i] / 2 * 16 + at[i] % 2 : row + at[i]) = v[i];
  }
}

// Sets `out` to G(x, y), or with `keep_old` XORs that into it. `out` may be `x` or `y`.
NOINLINE static void compress(block *out, const block *x, const block *y, int keep_old) {
  uint64_t both[2 * BLOCK_WORDS], *q = both;
  ROLLED for (uint32_t at = 0; at < BLOCK_WORDS; at += 4) {
    words r = words_from(q, at), to = words_from(out, at);
    words from_x = words_from(x, at), from_y = words_from(y, at);
    uint64_t v[4];
    EACH(i, 4) r[i] = v[i] = from_x[i] ^ from_y[i];
    if (keep_old)
      EACH(i, 4) v[i] ^= to[i];
    EACH(i, 4) to[i] = v[i];
  }
  // The rows of each half of `q` become the columns of the other, so one loop does both passes.
  ROLLED for (uint32_t row = 0; row < 16; row++) {
    permute(words_from(q, 16 * row), words_from(q, (row < 8 ? BLOCK_WORDS : 0) + row % 8 * 2));
  }
  ROLLED for (uint32_t at = 0; at < BLOCK_WORDS; at += 4) {
    words z = words_from(q, at), to = words_from(out, at);
    EACH(i, 4) to[i] ^= z[i];
  }
}

// The core of SHA-256 of FIPS 180-4; section numbers refer to it. No branch or address depends on
// the message. The rounds are scalar. The message schedule runs beside them, four words at a time.
#pragma once

#include "../tables/roots.h"

#define SHA2_WORD uint32_t
#include "round.h"

enum { SHA256_BLOCK_LEN = 64 };

// Section 4.1.2.
INLINE u32x4 small_sigma0(u32x4 x) { return rotate_right(x, 7) ^ rotate_right(x, 18) ^ x >> 3; }
INLINE u32x4 small_sigma1(u32x4 x) { return rotate_right(x, 17) ^ rotate_right(x, 19) ^ x >> 10; }

// Section 6.2.2, step 1: the four words after these sixteen. The last two need the first two.
INLINE u32x4 next_words(u32x4 w0, u32x4 w4, u32x4 w8, u32x4 w12) {
  const u32x4 zero = {0};
  u32x4 w = w0 + small_sigma0(__builtin_shufflevector(w0, w4, 1, 2, 3, 4)) +
            __builtin_shufflevector(w8, w12, 1, 2, 3, 4);
  w += small_sigma1(__builtin_shufflevector(w12, zero, 2, 3, 4, 5));
  return w + small_sigma1(__builtin_shufflevector(zero, w, 2, 3, 4, 5));
}

NOINLINE static void sha256_compress(uint32_t h[8], const uint8_t *block) {
  u32x4 w[4];
  uint32_t v[8];
  volatile union {
    u32x4 fours[4];
    uint32_t words[16];
  } k_plus_w;
  UNROLL for (int i = 0; i < 4; i++) w[i] = swap_bytes(LOAD(u32x4, block + 16 * i));
  UNROLL for (int i = 0; i < 8; i++) v[i] = h[i];

  ROLLED for (const uint32_t *k = CUBE_ROOTS; k < CUBE_ROOTS + 64; k += 16) {
    UNROLL for (int i = 0; i < 4; i++) k_plus_w.fours[i] = w[i] + LOAD(u32x4, k + 4 * i);
    UNROLL for (int i = 0; i < 4; i++) {
      if (k < CUBE_ROOTS + 48)
        w[i] = next_words(w[i], w[(i + 1) % 4], w[(i + 2) % 4], w[(i + 3) % 4]);
      UNROLL for (int t = 4 * i; t < 4 * i + 4; t++) sha2_round(v, t, k_plus_w.words[t]);
    }
  }
  UNROLL for (int i = 0; i < 8; i++) { ((volatile uint32_t *)h)[i] += v[i]; }
}

INLINE void sha256_start(uint32_t h[8]) {
  UNROLL for (int i = 0; i < 8; i++) h[i] = (uint32_t)(SQUARE_ROOTS[i] >> 32);
}

INLINE void sha256_write(uint8_t out[32], const uint32_t h[8]) {
  UNROLL for (int i = 0; i < 8; i += 4) STORE(u32x4, out + 4 * i, swap_bytes(LOAD(u32x4, h + i)));
}

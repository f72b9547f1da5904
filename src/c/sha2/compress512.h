// The core of SHA-512 of FIPS 180-4; section numbers refer to it. No branch or address depends on
// the message. The rounds are scalar. The message schedule runs beside them, two words at a time.
#pragma once

#include "../tables/roots.h"

#define SHA2_WORD uint64_t
#include "round.h"

enum { SHA512_BLOCK_LEN = 128 };

// Section 4.1.3.
INLINE u64x2 pair_sigma0(u64x2 x) { return rotate_right(x, 1) ^ rotate_right(x, 8) ^ x >> 7; }
INLINE u64x2 pair_sigma1(u64x2 x) { return rotate_right(x, 19) ^ rotate_right(x, 61) ^ x >> 6; }

// Section 6.4.2, step 1: the two words after the sixteen that begin at pair i of the ring `w`.
INLINE u64x2 next_pair(const u64x2 w[8], int i) {
  return w[i] + pair_sigma0(__builtin_shufflevector(w[i], w[(i + 1) % 8], 1, 2)) +
         __builtin_shufflevector(w[(i + 4) % 8], w[(i + 5) % 8], 1, 2) +
         pair_sigma1(w[(i + 7) % 8]);
}

NOINLINE static void sha512_compress(uint64_t h[8], const uint8_t *block) {
  u64x2 w[8];
  uint64_t v[8];
  volatile union {
    u64x2 pairs[8];
    uint64_t words[16];
  } k_plus_w;
  UNROLL for (int i = 0; i < 8; i++) w[i] = swap_bytes(LOAD(u64x2, block + 16 * i)), v[i] = h[i];

  ROLLED for (const uint64_t *k = CUBE_ROOTS_64; k < CUBE_ROOTS_64 + 80; k += 16) {
    UNROLL for (int i = 0; i < 8; i++) k_plus_w.pairs[i] = w[i] + LOAD(u64x2, k + 2 * i);
    UNROLL for (int i = 0; i < 8; i++) {
      if (k < CUBE_ROOTS_64 + 64) w[i] = next_pair(w, i);
      UNROLL for (int t = 2 * i; t < 2 * i + 2; t++) sha2_round(v, t, k_plus_w.words[t]);
    }
  }
  UNROLL for (int i = 0; i < 8; i++) { ((volatile uint64_t *)h)[i] += v[i]; }
}

INLINE void sha512_start(uint64_t h[8]) {
  UNROLL for (int i = 0; i < 8; i++) h[i] = SQUARE_ROOTS[i];
}

INLINE void sha512_write(uint8_t out[64], const uint64_t h[8]) {
  UNROLL for (int i = 0; i < 8; i += 2) STORE(u64x2, out + 8 * i, swap_bytes(LOAD(u64x2, h + i)));
}

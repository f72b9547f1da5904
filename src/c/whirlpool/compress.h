// The core of Whirlpool, in its final version of 2003. A word holds a row of the matrix, with its
// bytes in the order of the digest. Its table lookups have addresses that depend on the input.
#pragma once

#include "../tables/whirlpool.h"
#include "../vector.h"

enum { WHIRLPOOL_BLOCK_LEN = 64, WHIRLPOOL_LENGTH_FIELD_LEN = 32 };

// Row i of a round's result: substitutes, moves column k down by k places, and mixes the row.
INLINE uint64_t whirlpool_row(const volatile uint64_t rows[8], int i) {
  const volatile uint8_t *bytes = (const volatile uint8_t *)rows;
  uint64_t row = 0;
  UNROLL for (int k = 0; k < 8; k++) {
    row ^= rotate_left(ROW_OF[bytes[8 * ((i - k) & 7) + k]], 8 * k);
    KEEP_ORDER(row);
  }
  return row;
}

typedef struct {
  uint64_t key[8], text[8];
} whirlpool_cipher;

NOINLINE static void whirlpool_round(volatile whirlpool_cipher *to,
                                     const volatile whirlpool_cipher *from, uint64_t constant) {
  UNROLL for (int i = 0; i < 8; i++) {
    uint64_t key = whirlpool_row(from->key, i) ^ (i == 0 ? constant : 0);
    to->key[i] = key;
    to->text[i] = whirlpool_row(from->text, i) ^ key;
  }
}

NOINLINE static void whirlpool_compress(uint64_t h[8], const uint8_t *block) {
  whirlpool_cipher even, odd;
  UNROLL for (int i = 0; i < 8; i++) {
    even.key[i] = h[i];
    even.text[i] = h[i] ^= LOAD(uint64_t, block + 8 * i);
  }
  ROLLED for (int round = 0; round < 10; round += 2) {
    whirlpool_round(&odd, &even, ROUND_CONSTANTS[round]);
    whirlpool_round(&even, &odd, ROUND_CONSTANTS[round + 1]);
  }
  UNROLL for (int i = 0; i < 8; i++) h[i] ^= even.text[i];
}

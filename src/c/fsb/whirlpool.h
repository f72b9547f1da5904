// Whirlpool, in its final version of 2003, as FSB's output filter. A word holds a row of the
// matrix. Its table lookups have addresses that depend on the input.
#pragma once

#include "../hash.h"
#include "../tables/whirlpool.h"
#include "../vector.h"

typedef struct {
  uint64_t rows[8];
} whirlpool_block;

// Substitutes, moves column k down by k places, and mixes each row.
static whirlpool_block whirlpool_round(const whirlpool_block *in) {
  whirlpool_block out = {0};
  ROLLED for (int i = 0; i < 8; i++) {
    UNROLL for (int k = 0; k < 8; k++) {
      out.rows[i] ^= rotate_left(ROW_OF[(uint8_t)(in->rows[(i - k) & 7] >> 8 * k)], 8 * k);
    }
  }
  return out;
}

// Pads the message in place.
static whirlpool_block whirlpool(uint8_t *message, uint32_t len) {
  uint32_t whole = len / 64 * 64;
  uint32_t padded_len = whole + pad_with_number(message + whole, len - whole, 64, 32, 8 * len);
  whirlpool_block h = {0};

  for (uint32_t at = 0; at < padded_len; at += 64) {
    whirlpool_block key = h;
    ROLLED for (int i = 0; i < 8; i++) h.rows[i] ^= LOAD(uint64_t, message + at + 8 * i);
    whirlpool_block z = h;
    ROLLED for (int round = 0; round < 10; round++) {
      key = whirlpool_round(&key);
      key.rows[0] ^= ROUND_CONSTANTS[round];
      z = whirlpool_round(&z);
      ROLLED for (int i = 0; i < 8; i++) z.rows[i] ^= key.rows[i];
    }
    ROLLED for (int i = 0; i < 8; i++) h.rows[i] ^= z.rows[i];
  }
  return h;
}

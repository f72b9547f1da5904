// F of RFC 7693 section 3.2 for one message, with each row of the 4x4 matrix in vectors.
// It is for x86, whose scalar registers cannot hold the sixteen words of `compress_words.h`.
#pragma once

#include "blake2.h"

#if WORD_BITS == 64

typedef const volatile u64x2 __attribute__((aligned(1), may_alias)) word_pair;

// Loads whole vectors. For a load into one lane V8 works out the address apart, and spills those.
INLINE u64x2 message_pair(const word *m, int round, int step, int i) {
  int first = row_message_index(round, step, i), second = row_message_index(round, step, i + 1);
  int lane[2] = {first == 15, second == 15}; // Nothing may be read after the last word.
  u64x2 x = *(word_pair *)(m + (first - lane[0])), y = *(word_pair *)(m + (second - lane[1]));
  return (u64x2){x[lane[0]], y[lane[1]]};
}

#define message_row(block, round, step)                                                            \
  JOIN(message_pair(block, round, step, 0), message_pair(block, round, step, 2))

#endif

NOINLINE static void compress(word h[8], const void *block, uint64_t count, block_kind kind) {
  matrix v = {.a = LOAD(row, h), .b = LOAD(row, h + 4)};
  UNROLL for (int i = 0; i < 4; i++) {
    v.c[i] = lower_word(i, count, kind);
    v.d[i] = lower_word(i + 4, count, kind);
  }
  UNROLL for (int round = 0; round < ROUNDS; round++) {
    UNROLL for (int step = 0; step < 4; step++) {
      mix_rows(&v, message_row(block, round, step), step, (int[]){R1, R2, R3, R4});
    }
  }
  STORE(row, h, LOAD(row, h) ^ v.a ^ v.c);
  STORE(row, h + 4, LOAD(row, h + 4) ^ v.b ^ v.d);
}

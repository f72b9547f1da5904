// F of RFC 7693 section 3.2 for one message, with each row of the 4x4 matrix in vectors.
// On x86 this beats `compress_words.h`, whose sixteen words do not fit in the scalar registers.
#pragma once

#include "blake2.h"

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

// F of RFC 7693 section 3.2 for one message, with each row of the 4x4 matrix in vectors.
// On x86 this beats `compress_words.h`, whose sixteen words do not fit in the scalar registers.
#pragma once

#include "blake2.h"

#if BLAKE2_WORD_BITS == 64
typedef u64x4 row;
#else
typedef u32x4 row;
#endif

NOINLINE static void compress(word h[8], const void *block, uint64_t count, block_kind kind) {
  const volatile word *m = block; // Or all sixteen words would be loaded first, and spilled.
  row a = LOAD(row, h), b = LOAD(row, h + 4), c = {0}, d = {0};
  UNROLL for (int i = 0; i < 4; i++) c[i] = lower_word(i, count, kind), d[i] = lower_word(i + 4, count, kind);

  UNROLL for (int round = 0; round < ROUNDS; round++) {
    UNROLL for (int step = 0; step < 4; step++) {
      int half = step % 2, slant = step / 2;
      row x = {0};
      UNROLL for (int i = 0; i < 4; i++) x[i] = m[message_index(round, 4 * slant + (i + 3 * slant) % 4, half)];

      a = in_order(a + x) + b; // The message is added first, while b is still being computed.
      d = rotate_right(d ^ a, half ? R3 : R1);
      c += d;
      b = in_order(rotate_right(b ^ c, half ? R4 : R2));

      // Diagonals become columns, and back. Row b is ready last, so it is the one that stays.
      if (step == 1) a = TURN(a, 3), c = TURN(c, 1), d = TURN(d, 2);
      if (step == 3) a = TURN(a, 1), c = TURN(c, 3), d = TURN(d, 2);
    }
  }
  STORE(row, h, LOAD(row, h) ^ a ^ c);
  STORE(row, h + 4, LOAD(row, h + 4) ^ b ^ d);
}

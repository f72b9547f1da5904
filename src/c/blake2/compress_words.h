// F of RFC 7693 section 3.2, a word at a time.
//
// With BLAKE2_LANES defined as a vector type, it compresses a block of a separate hash in each
// lane. BLAKE2_COMPACT trades speed for size.
#pragma once

#include "blake2.h"

#ifdef BLAKE2_LANES
typedef BLAKE2_LANES lanes;
#else
typedef word lanes;
#endif

#ifdef BLAKE2_COMPACT
#define EACH_ROUND ROLLED
#else
#define EACH_ROUND UNROLL
#endif

// Volatile, so that a word is loaded where it is used instead of taking up a register.
typedef const volatile lanes __attribute__((aligned(1), may_alias)) message_word;

NOINLINE static void compress(lanes h[8], const void *block, uint64_t count, block_kind kind) {
  message_word *m = block;
  lanes v[16];
  UNROLL for (int i = 0; i < 8; i++) {
    v[i] = h[i], v[i + 8] = (lanes){0} + lower_word(i, count, kind);
  }

  EACH_ROUND for (int round = 0; round < ROUNDS; round++) {
    // G in halves, four at a time: on the columns, then on the diagonals.
    UNROLL for (int step = 0; step < 16; step++) {
      int a = step % 4, half = step / 4 % 2, slant = step / 8;
      int b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4, d = 12 + (a + 3 * slant) % 4;
      v[a] += m[message_index(round, 4 * slant + a, half)];
      OPAQUE(v[a]); // The message word is added first, while b is still being computed.
      v[a] += v[b];
      v[d] = rotate_right(v[d] ^ v[a], half ? R3 : R1);
      v[c] += v[d];
      v[b] = rotate_right(v[b] ^ v[c], half ? R4 : R2);
      KEEP_ORDER(v[b]);
    }
  }
  UNROLL for (int i = 0; i < 8; i++) { ((volatile lanes *)h)[i] ^= v[i] ^ v[i + 8]; }
}

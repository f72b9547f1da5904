// Grøstl's permutations with a column to a word, and a table lookup for each byte.
#pragma once

#include "shape.h"

typedef enum { P, Q } permutation;

INLINE uint64_t round_constant(permutation which, uint64_t round, uint64_t j) {
#ifdef VERSION_2008
  return j > 0 ? 0 : which == P ? round : (round ^ 0xFF) << 56;
#else
  return which == P ? j << 4 ^ round : ~((j << 4 ^ round) << 56);
#endif
}

INLINE void permute(uint64_t state[COLUMNS], permutation which) {
  ROLLED for (uint64_t round = 0; round < ROUNDS; round++) {
    // Twice over, so that shifted rows need no wrapping.
    uint64_t added[2 * COLUMNS];
    UNROLL for (uint64_t j = 0; j < COLUMNS; j++) {
      added[j] = added[COLUMNS + j] = state[j] ^ round_constant(which, round, j);
    }
    ROLLED for (int j = 0; j < COLUMNS; j++) {
      const uint8_t *bytes = (const uint8_t *)(added + j);
      uint64_t column = 0;
      UNROLL for (int i = 0; i < 8; i++) {
        column ^=
            __builtin_rotateleft64(COLUMN_OF[bytes[8 * SIZED(SHIFTS)[8 * which + i] + i]], 8 * i);
      }
      state[j] = column;
    }
  }
}

// h ^= P(h ^ m) or h ^= Q(m).
NOINLINE static void add_p(uint8_t *h, const uint8_t *m) {
  uint64_t state[COLUMNS];
  ROLLED for (int j = 0; j < COLUMNS; j++) {
    state[j] = LOAD(uint64_t, h + 8 * j) ^ (m ? LOAD(uint64_t, m + 8 * j) : 0);
  }
  permute(state, P);
  ROLLED for (int j = 0; j < COLUMNS; j++) {
    STORE(uint64_t, h + 8 * j, LOAD(uint64_t, h + 8 * j) ^ state[j]);
  }
}

NOINLINE static void add_q(uint8_t *h, const uint8_t *m) {
  uint64_t state[COLUMNS];
  __builtin_memcpy(state, m, BLOCK_LEN);
  permute(state, Q);
  ROLLED for (int j = 0; j < COLUMNS; j++) {
    STORE(uint64_t, h + 8 * j, LOAD(uint64_t, h + 8 * j) ^ state[j]);
  }
}

static void compress_blocks(uint8_t *h, const uint8_t *in, uint32_t len) {
  for (uint32_t at = 0; at < len; at += BLOCK_LEN) add_p(h, in + at), add_q(h, in + at);
}

static void transform_output(uint8_t *h) { add_p(h, NULL); }

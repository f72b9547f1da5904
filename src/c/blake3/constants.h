// The numbers of BLAKE3's compression function.
#pragma once

#include "../kernel.h"
#include "../tables/blake3.h"
#include "../tables/roots.h"

enum { BLOCK_LEN = 64, ROUNDS = 7 };

static const int ROTATIONS[4] = {16, 12, 8, 7};

INLINE uint32_t iv(int i) { return SQUARE_ROOTS[i] >> 32; }

// The message word for the first or second half of the round's G number `g`.
INLINE int word_index(int round, int g, int half) {
  return ORDER[round] >> 4 * (15 - 2 * g - half) & 15;
}

// BLAKE3's compression function, with a block in each lane. The including file defines
// BLAKE3_LANES, which is uint32_t or a vector of them. It may include this file once for each.
#include "../vector.h"
#include "constants.h"

// The first or second half of a round's G number `g`. Those from 4 on are the diagonals.
OVERLOADED void half_of_g(BLAKE3_LANES v[16], int g, int half, BLAKE3_LANES word) {
  int a = g % 4, slant = g / 4;
  int b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4, d = 12 + (a + 3 * slant) % 4;
  v[a] = opaque(v[a] + word) + v[b]; // Or clang would add b first, which is ready later.
  v[d] = rotate_right(v[d] ^ v[a], ROTATIONS[2 * half]);
  v[c] += v[d];
  v[b] = in_order(rotate_right(v[b] ^ v[c], ROTATIONS[2 * half + 1]));
}

// Replaces `h` by the next chaining value. `parameters` are the counter's two words, the length and
// the flags. `lower` gets words 8 to 15 as the rounds leave them, which long output needs.
NOINLINE __attribute__((overloadable)) static void compress_lanes(volatile BLAKE3_LANES h[8],
                                                                  const void *block,
                                                                  const BLAKE3_LANES parameters[4],
                                                                  volatile BLAKE3_LANES lower[8]) {
  // How many Gs take turns. Vector steps are slow enough to need others between them, whereas
  // scalar code gains more from keeping one G's words in registers.
  enum { INTERLEAVED = sizeof(BLAKE3_LANES) > 4 ? 4 : 1 };
  // Volatile, so that a word is loaded where it is used instead of taking up a register.
  typedef const volatile BLAKE3_LANES __attribute__((aligned(1), may_alias)) message_word;
  message_word *m = block;
  BLAKE3_LANES v[16];
  UNROLL for (int i = 0; i < 8; i++) v[i] = h[i];
  UNROLL for (int i = 0; i < 4; i++) v[8 + i] = (BLAKE3_LANES){0} + iv(i),
                                           v[12 + i] = parameters[i];

  UNROLL for (int round = 0; round < ROUNDS; round++) {
    UNROLL for (int step = 0; step < 16; step++) {
      int g = step / (2 * INTERLEAVED) * INTERLEAVED + step % INTERLEAVED;
      int half = step / INTERLEAVED % 2;
      half_of_g(v, g, half, m[word_index(round, g, half)]);
    }
  }
  UNROLL for (int i = 0; i < 8; i++) h[i] = v[i] ^ v[i + 8], lower[i] = v[i + 8];
}

#undef BLAKE3_LANES

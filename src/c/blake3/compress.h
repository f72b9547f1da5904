// BLAKE3's compression function, for one block and for a block in each vector lane.
#pragma once

#include "../blake/round.h"
#include "../tables/blake3.h"
#include "../tables/roots.h"

enum { BLOCK_LEN = 64, ROUNDS = 7 };

static const int ROTATIONS[4] = {16, 12, 8, 7};

INLINE uint32_t iv(int i) { return SQUARE_ROOTS[i] >> 32; }

// The message word for the first or second half of the round's G number `g`.
INLINE int word_index(int round, int g, int half) {
  return ORDER[round] >> 4 * (15 - 2 * g - half) & 15;
}

#ifdef __wasm_simd128__
typedef u32x4 lanes;
#else
typedef uint32_t lanes;
#endif

enum { LANES = sizeof(lanes) / sizeof(uint32_t) };

// Volatile, so that a word is loaded where it is used instead of taking up a register.
typedef const volatile lanes __attribute__((aligned(1), may_alias)) message_word;

// The first or second half of a round's G number `g`. Those from 4 on are the diagonals.
INLINE void half_of_g(lanes v[16], int g, int half, lanes word) {
  int a = g % 4, slant = g / 4;
  int b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4, d = 12 + (a + 3 * slant) % 4;
  v[a] += word;
  OPAQUE(v[a]); // Or clang would add b first, which is ready later.
  v[a] += v[b];
  v[d] = rotate_right(v[d] ^ v[a], ROTATIONS[2 * half]);
  v[c] += v[d];
  v[b] = rotate_right(v[b] ^ v[c], ROTATIONS[2 * half + 1]);
  KEEP_ORDER(v[b]);
}

// How many Gs take turns. Vector steps are slow enough to need others between them, whereas scalar
// code gains more from keeping one G's words in registers.
enum { INTERLEAVED = LANES > 1 ? 4 : 1 };

// Replaces `h` by the next chaining value. `parameters` are the counter's two words, the length and
// the flags. `lower` gets words 8 to 15 as the rounds leave them, which long output needs.
NOINLINE static void compress_lanes(volatile lanes h[8], message_word *m, const lanes parameters[4],
                                    volatile lanes lower[8]) {
  lanes v[16];
  UNROLL for (int i = 0; i < 8; i++) v[i] = h[i];
  UNROLL for (int i = 0; i < 4; i++) v[8 + i] = (lanes){0} + iv(i), v[12 + i] = parameters[i];

  UNROLL for (int round = 0; round < ROUNDS; round++) {
    UNROLL for (int step = 0; step < 16; step++) {
      int g = step / (2 * INTERLEAVED) * INTERLEAVED + step % INTERLEAVED;
      int half = step / INTERLEAVED % 2;
      half_of_g(v, g, half, m[word_index(round, g, half)]);
    }
  }
  UNROLL for (int i = 0; i < 8; i++) h[i] = v[i] ^ v[i + 8], lower[i] = v[i + 8];
}

#ifdef __wasm_simd128__

// The same for one block, with each row of the 4x4 matrix in a vector.
NOINLINE static void compress(uint32_t h[8], const void *block, const uint32_t parameters[4],
                              uint32_t lower[8]) {
  const volatile uint32_t __attribute__((aligned(1), may_alias)) *m = block;
  matrix v = {LOAD(row, h), LOAD(row, h + 4), {iv(0), iv(1), iv(2), iv(3)}, LOAD(row, parameters)};
  UNROLL for (int round = 0; round < ROUNDS; round++) {
    UNROLL for (int step = 0; step < 4; step++) {
      row x = {0};
      int slant = step / 2; // Row b stays in place, so the diagonals begin with the last.
      UNROLL for (int i = 0; i < 4; i++) {
        x[i] = m[word_index(round, 4 * slant + (i + 3 * slant) % 4, step % 2)];
      }
      mix_rows(&v, x, step, ROTATIONS);
    }
  }
  STORE(row, h, v.a ^ v.c), STORE(row, h + 4, v.b ^ v.d);
  STORE(row, lower, v.c), STORE(row, lower + 4, v.d);
}

#else

INLINE void compress(uint32_t h[8], const void *block, const uint32_t parameters[4],
                     uint32_t lower[8]) {
  compress_lanes(h, block, parameters, lower);
}

#endif

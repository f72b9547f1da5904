// BLAKE3's compression function, for one block and for a block in each vector lane.
#pragma once

#include "../blake/round.h"
#include "constants.h"

#ifdef WIDE
#define BLAKE3_LANES u32x8
#include "rounds.h"
#endif

#ifdef __wasm_simd128__
#define BLAKE3_LANES u32x4
#else
#define BLAKE3_LANES uint32_t
#endif
#include "rounds.h"

#ifdef __wasm_simd128__

// `compress_lanes` for one block, with each row of the 4x4 matrix in a vector.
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

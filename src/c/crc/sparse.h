// A CRC of long input by XOR alone, since WebAssembly has no carry-less multiplication.
//
// Adding a multiple of the generator to a message keeps its CRC. So a bit can be cleared by XORing
// it into the later bits at the distances in LAGS. Squaring the multiple doubles every lag, so the
// same holds with the lags counted in bytes. That moves the whole message into its last few hundred
// bytes, and only those and as many at the start go through the tables.
#pragma once

#include "slicing.h"

#define LAG_COUNT (sizeof LAGS / sizeof *LAGS)

// The longest lag, rounded up to whole vectors.
#define REACH ((LAGS[LAG_COUNT - 1] + 15) / 16 * 16)

// Shorter input is faster through the tables alone.
#define MIN_SPARSE_LEN (2 * REACH + 256)

// The vector at `behind + REACH`, with all that earlier ones pass on to it.
INLINE u64x2 gather(const uint8_t *behind) {
  OPAQUE(behind); // Keeps each distance a constant offset of its load.
  u64x2 sum = LOAD(u64x2, behind + REACH);
  UNROLL for (int i = LAG_COUNT - 1; i >= 0; i--) {
    sum ^= LOAD(u64x2, behind + (REACH - LAGS[i]));
  }
  return sum;
}

// `len` is a multiple of 64, and at least MIN_SPARSE_LEN. Overwrites the input.
NOINLINE static word take_sparsely(word r, uint8_t *in, uint32_t len) {
  // The tables take the start too. It can then be the zeros that the first lags reach back to.
  r = take_by_slicing(r, in, REACH);
  __builtin_memset(in, 0, REACH);
  STORE(word, in + REACH, LOAD(word, in + REACH) ^ r);

  uint8_t *behind = in, *end = in + len - REACH;
  ROLLED for (uint32_t turns = (len - 2 * REACH) / 64; turns > 0; turns--, behind += 64) {
    UNROLL for (int at = 0; at < 64; at += 16)
        STORE(u64x2, behind + at + REACH, gather(behind + at));
  }

  // The last vectors receive but must pass nothing on, so each leaves zeros in its place.
  for (r = 0; behind < end; behind += 16) {
    u64x2 sum = gather(behind);
    STORE(u64x2, behind + REACH, (u64x2){0});
    r = take_eight(take_eight(r, sum[0]), sum[1]);
  }
  return r;
}

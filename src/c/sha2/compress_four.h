// SHA-256's compression (section 6.2.2 of FIPS 180-4) with a message in each lane of a vector.
#pragma once

#include "compress.h"

#define SHA2_WORD u32x4
#include "round.h"

// Steps 2 to 4. `k_plus_w` is 64 vectors, at any alignment.
NOINLINE static void rounds_of_four(u32x4 h[8], const void *k_plus_w) {
  u32x4 v[8];
  UNROLL for (int i = 0; i < 8; i++) v[i] = h[i];
  ROLLED for (const uint8_t *next = k_plus_w, *end = next + 16 * 64; next < end; next += 16 * 8) {
    KEEP_ORDER(next); // So that the offsets fold into the loads.
    UNROLL for (int t = 0; t < 8; t++) sha2_round(v, t, LOAD(u32x4, next + 16 * t));
  }
  UNROLL for (int i = 0; i < 8; i++) { ((volatile u32x4 *)h)[i] += v[i]; }
}

// Step 1, and the rest. The block is the start of `w`. Each word gets its constant once the
// schedule is done with it.
NOINLINE static void compress_four(u32x4 h[8], u32x4 w[64]) {
  const uint32_t *k = CUBE_ROOTS;
  ROLLED for (u32x4 *at = w; at < w + 48; at += 8, k += 8) {
    KEEP_ORDER(at);
    KEEP_ORDER(k);
    UNROLL for (int t = 0; t < 8; t++) {
      at[t + 16] = at[t] + small_sigma0(at[t + 1]) + at[t + 9] + small_sigma1(at[t + 14]);
      at[t] += k[t];
    }
  }
  UNROLL for (int t = 48; t < 64; t++) w[t] += k[t - 48];
  rounds_of_four(h, w);
}

// Threefish, of version 1.3 of the Skein specification, for WORDS as 4, 8 or 16. VERSION_2008 gives
// version 1.1, which differs in two constants. No branch or address depends on the data or the
// key.
//
// There is no SIMD build: the mixes of a round rotate by different counts, which vectors cannot do.
#pragma once

#include "../vector.h"

enum { BLOCK_LEN = 8 * WORDS, ROUNDS = WORDS == 16 ? 80 : 72 };

// clang-format off
#if WORDS == 4
static const int PERMUTATION[4] = {0, 3, 2, 1};
#elif WORDS == 8
static const int PERMUTATION[8] = {2, 1, 4, 7, 6, 5, 0, 3};
#else
static const int PERMUTATION[16] = {0, 9, 2, 13, 6, 11, 4, 15, 10, 7, 12, 3, 14, 5, 8, 1};
#endif

// A row of ROTATIONS has the 2 counts for 4 words, then the 4 for 8, then the 8 for 16.
#ifndef VERSION_2008
static const uint64_t KEY_PARITY = 0x1BD11BDAA9FC1A22;
static const int ROTATIONS[8][14] = {
    {14, 16,  46, 36, 19, 37,  24, 13,  8, 47,  8, 17, 22, 37},
    {52, 57,  33, 27, 14, 42,  38, 19, 10, 55, 49, 18, 23, 52},
    {23, 40,  17, 49, 36, 39,  33,  4, 51, 13, 34, 41, 59, 17},
    { 5, 37,  44,  9, 54, 56,   5, 20, 48, 41, 47, 28, 16, 25},
    {25, 33,  39, 30, 34, 24,  41,  9, 37, 31, 12, 47, 44, 30},
    {46, 12,  13, 50, 10, 17,  16, 34, 56, 51,  4, 53, 42, 41},
    {58, 22,  25, 29, 39, 43,  31, 44, 47, 46, 19, 42, 44, 25},
    {32, 32,   8, 35, 56, 22,   9, 48, 35, 52, 23, 31, 37, 20},
};
#else
static const uint64_t KEY_PARITY = 0x5555555555555555;
static const int ROTATIONS[8][14] = {
    { 5, 56,  38, 30, 50, 53,  55, 43, 37, 40, 16, 22, 38, 12},
    {36, 28,  48, 20, 43, 31,  25, 25, 46, 13, 14, 13, 52, 57},
    {13, 46,  34, 14, 15, 27,  33,  8, 18, 57, 21, 12, 32, 54},
    {58, 44,  26, 12, 58,  7,  34, 43, 25, 60, 44,  9, 59, 34},
    {26, 20,  33, 49,  8, 42,  28,  7, 47, 48, 51,  9, 35, 41},
    {53, 35,  39, 27, 41, 14,  17,  6, 18, 25, 43, 42, 40, 15},
    {11, 42,  29, 26, 11,  9,  58,  7, 32, 45, 19, 18,  2, 56},
    {59, 50,  33, 51, 39, 35,  47, 49, 27, 58, 37, 48, 53, 56},
};
#endif
// clang-format on

typedef struct {
  uint64_t k[WORDS + 1], t[3];
} key_schedule;

INLINE void inject(uint64_t v[WORDS], const key_schedule *keys, int s) {
  UNROLL for (int i = 0; i < WORDS; i++) {
    uint64_t subkey = keys->k[(s + i) % (WORDS + 1)];
    if (i == WORDS - 3) subkey += keys->t[s % 3];
    if (i == WORDS - 2) subkey += keys->t[(s + 1) % 3];
    if (i == WORDS - 1) subkey += s;
    v[i] = in_order(v[i] + opaque(subkey)); // It is ready early, so only one addition waits for v.
  }
}

// One block of UBI: the chain becomes the block, XOR its encryption under the chain.
INLINE void ubi_step(uint64_t chain[WORDS], const uint8_t *block, uint64_t t0, uint64_t t1) {
  key_schedule keys;
  uint64_t v[WORDS], parity = KEY_PARITY;
  UNROLL for (int i = 0; i < WORDS; i++) keys.k[i] = chain[i], parity ^= chain[i];
  keys.k[WORDS] = parity;
  keys.t[0] = t0, keys.t[1] = t1, keys.t[2] = t0 ^ t1;
  UNROLL for (int i = 0; i < WORDS; i++) v[i] = LOAD(uint64_t, block + 8 * i);

  UNROLL for (int d = 0; d < ROUNDS; d++) {
    if (d % 4 == 0) inject(v, &keys, d / 4);
    uint64_t f[WORDS];
    UNROLL for (int j = 0; j < WORDS; j += 2) {
      f[j] = v[j] + v[j + 1];
      KEEP_ORDER(f[j]); // Before the rotation, which can then work in place.
      f[j + 1] = __builtin_rotateleft64(v[j + 1], ROTATIONS[d % 8][WORDS / 2 - 2 + j / 2]) ^ f[j];
      KEEP_ORDER(f[j + 1]);
    }
    UNROLL for (int i = 0; i < WORDS; i++) v[i] = f[PERMUTATION[i]];
  }
  inject(v, &keys, ROUNDS / 4);

  OPAQUE(block); // Loaded again, not kept since the start.
  UNROLL for (int i = 0; i < WORDS; i++) chain[i] = v[i] ^ LOAD(uint64_t, block + 8 * i);
}

static const uint64_t FIRST_BLOCK = 1ull << 62;

// `count` blocks in a row. The tweak is that of the first. The chain stays in variables meanwhile,
// since each block must wait for it.
NOINLINE static void ubi_blocks(uint64_t chain[WORDS], const uint8_t *in, uint32_t count,
                                uint64_t t0, uint64_t t1) {
  uint64_t h[WORDS];
  UNROLL for (int i = 0; i < WORDS; i++) h[i] = chain[i];
  ROLLED for (; count > 0; count--, in += BLOCK_LEN, t0 += BLOCK_LEN, t1 &= ~FIRST_BLOCK)
      ubi_step(h, in, t0, t1);
  UNROLL for (int i = 0; i < WORDS; i++) chain[i] = h[i];
}

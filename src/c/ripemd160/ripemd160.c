// RIPEMD-160 of ISO/IEC 10118-3. Two lines of 80 steps each start from the chaining value. They are
// independent, so their steps alternate here, and the processor overlaps them. Like MD5, it is
// little-endian. No branch or address depends on the message.
#include "../tables/ripemd160.h"
#include "../tables/md4.h"
#include "../vector.h"

// The designers' choice, for both lines: by round, and by the number of the word, not of the step.
static const uint8_t SHIFTS[5][16] = {
    {11, 14, 15, 12, 5, 8, 7, 9, 11, 13, 14, 15, 6, 7, 9, 8},
    {12, 13, 11, 15, 6, 9, 9, 7, 12, 15, 11, 13, 7, 8, 7, 7},
    {13, 15, 14, 11, 7, 7, 6, 8, 13, 14, 13, 12, 5, 5, 6, 9},
    {14, 11, 12, 14, 8, 6, 5, 5, 15, 12, 15, 14, 9, 9, 8, 6},
    {15, 12, 13, 13, 9, 5, 8, 6, 14, 11, 12, 11, 8, 6, 5, 5},
};

INLINE uint32_t boolean_function(int number, uint32_t x, uint32_t y, uint32_t z) {
  if (number == 0) return x ^ y ^ z;
  if (number == 1) return z ^ (x & (y ^ z));
  if (number == 2) return (x | ~y) ^ z;
  if (number == 3) return y ^ (z & (x ^ y));
  return x ^ (y | ~z);
}

// Instead of moving the five variables, each step reads them one place further on.
INLINE void step(uint32_t v[5], int t, int function, uint32_t k, const uint8_t *block, int g) {
  uint32_t b = v[(81 - t) % 5], c = v[(82 - t) % 5], d = v[(83 - t) % 5], e = v[(84 - t) % 5];
  uint32_t sum = v[(80 - t) % 5] + k + LOAD(uint32_t, block + 4 * g);
  OPAQUE(sum); // What does not depend on b is added while b is still being computed.
  sum += boolean_function(function, b, c, d);
  v[(80 - t) % 5] = rotate_left(sum, SHIFTS[t / 16][g]) + e;
  v[(82 - t) % 5] = rotate_left(c, 10);
  KEEP_ORDER(v[(80 - t) % 5]);
}

NOINLINE static void compress(uint32_t h[5], const uint8_t *block) {
  uint32_t left[5], right[5], sums[5];
  UNROLL for (int i = 0; i < 5; i++) left[i] = right[i] = h[i];
  UNROLL for (int t = 0; t < 80; t++) {
    int round = t / 16;
    step(left, t, round, round > 0 ? SCALED_SQUARE_ROOTS[round - 1] : 0, block, LEFT_ORDER[t]);
    step(right, t, 4 - round, round < 4 ? SCALED_CUBE_ROOTS[round] : 0, block, RIGHT_ORDER[t]);
  }
  UNROLL for (int i = 0; i < 5; i++) sums[i] =
      h[(i + 1) % 5] + left[(i + 2) % 5] + right[(i + 3) % 5];
  UNROLL for (int i = 0; i < 5; i++) h[i] = sums[i];
}

typedef uint32_t word;
enum { WORDS = 5, BLOCK_LEN = 64, LENGTH_FIELD_LEN = 8 };
enum { IS_BIG_ENDIAN = 0, SWAPS_DIGEST = 0 };
#define COMPRESS compress
#include "../merkle_damgard.h"

uint32_t hash_init(hash_state *s, UNUSED const hash_config *config, UNUSED uint8_t *prefix) {
  UNROLL for (int i = 0; i < WORDS; i++) s->h[i] = COUNTING_WORDS[i];
  return 0;
}

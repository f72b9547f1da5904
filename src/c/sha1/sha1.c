// SHA-1 of FIPS 180-4; section numbers refer to it. No branch or address depends on the message.
// The rounds are scalar. The message schedule runs ahead of them, four words at a time.
#include "../tables/md4.h"
#include "../vector.h"

// Section 6.1.2, step 1: words 4i to 4i + 3.
INLINE u32x4 next_words(const u32x4 w[20], int i) {
  const u32x4 zero = {0};
  // The recurrence applied to itself. It reaches twice as far back, and so to none of these four.
  if (i >= 8) {
    u32x4 sixth_last = __builtin_shufflevector(w[i - 2], w[i - 1], 2, 3, 4, 5);
    return rotate_right(sixth_last ^ w[i - 4] ^ w[i - 7] ^ w[i - 8], 30);
  }
  // The last word needs the first, which is added afterwards.
  u32x4 sum = __builtin_shufflevector(w[i - 1], zero, 1, 2, 3, 4) ^ w[i - 2] ^
              __builtin_shufflevector(w[i - 4], w[i - 3], 2, 3, 4, 5) ^ w[i - 4];
  return rotate_right(sum, 31) ^ rotate_right(__builtin_shufflevector(zero, sum, 1, 2, 3, 4), 30);
}

// Step 3. Instead of moving the five variables, each round reads them one place further on.
INLINE void round_of(uint32_t v[5], int t, uint32_t k_plus_w) {
  uint32_t a = v[(80 - t) % 5], b = v[(81 - t) % 5], c = v[(82 - t) % 5], d = v[(83 - t) % 5];
  uint32_t f = t < 20 ? d ^ (b & (c ^ d)) : t / 20 == 2 ? c ^ ((b ^ c) & (c ^ d)) : b ^ c ^ d;
  uint32_t sum = v[(84 - t) % 5] + k_plus_w + f;
  OPAQUE(sum); // What does not depend on a is added while a is still being computed.
  v[(84 - t) % 5] = sum + rotate_left(a, 5);
  v[(81 - t) % 5] = rotate_left(b, 30);
  KEEP_ORDER(v[(84 - t) % 5]);
}

NOINLINE static void compress(uint32_t h[5], const uint8_t *block) {
  enum { LEAD = 4 }; // How many vectors the schedule is ahead.
  u32x4 w[20];
  uint32_t v[5];
  volatile union {
    u32x4 fours[20];
    uint32_t words[80];
  } k_plus_w;
  UNROLL for (int i = 0; i < 5; i++) v[i] = h[i];

  UNROLL for (int i = 0; i < 20 + LEAD; i++) {
    if (i < 20) {
      w[i] = i < 4 ? swap_bytes(LOAD(u32x4, block + 16 * i)) : next_words(w, i);
      k_plus_w.fours[i] = w[i] + SCALED_SQUARE_ROOTS[i < 15 ? i / 5 : 4];
    }
    if (i < LEAD) continue;
    UNROLL for (int j = 0; j < 4; j++) {
      int t = 4 * (i - LEAD) + j;
      round_of(v, t, k_plus_w.words[t]);
    }
  }
  UNROLL for (int i = 0; i < 5; i++) { ((volatile uint32_t *)h)[i] += v[i]; }
}

typedef uint32_t word;
enum { WORDS = 5, BLOCK_LEN = 64, LENGTH_FIELD_LEN = 8 };
enum { IS_BIG_ENDIAN = 1, SWAPS_DIGEST = 1 };
#define COMPRESS compress
#include "../merkle_damgard.h"

uint32_t hash_init(hash_state *s, UNUSED const hash_config *config, UNUSED uint8_t *prefix) {
  UNROLL for (int i = 0; i < WORDS; i++) s->h[i] = COUNTING_WORDS[i];
  return 0;
}

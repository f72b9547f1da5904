// ARIRANG, of round 1 of the SHA-3 competition: 224 and 256 with WORD_BITS as 32, 384 and 512 with
// 64. Words are big-endian. G is a table lookup, so addresses depend on the message.
//
// Vectors only swap the bytes: one message offers two evaluations of G at a time, each waiting for
// the last.
#include "../tables/arirang.h"
#include "../hash.h"
#include "../tables/roots.h"
#include "../word.h"

enum { BLOCK_LEN = 16 * sizeof(word), STEPS = 40 };

// clang-format off
#if WORD_BITS == 32
static const word K[16] = {
    0x517CC1B7, 0x76517CC1, 0xBD76517C, 0x2DBD7651, 0x272DBD76, 0xCB272DBD, 0x90CB272D, 0x0A90CB27,
    0xEC0A90CB, 0x5BEC0A90, 0x9A5BEC0A, 0xE69A5BEC, 0xB7E69A5B, 0xC1B7E69A, 0x7CC1B7E6, 0x517CC1B7,
};
static const word LAST_COUNTER[2] = {0xB7E15162, 0x8AED2A6A};
static const int SCHEDULE_ROTATIONS[4] = {5, 11, 19, 31}, STEP_ROTATIONS[4] = {13, 23, 29, 7};
#else
static const word K[16] = {
    0x517CC1B727220A94, 0x2DB6517CC1B72722, 0xE6952DB6517CC1B7, 0x90CBE6952DB6517C,
    0x7CCA90CBE6952DB6, 0xCB237CCA90CBE695, 0x765ECB237CCA90CB, 0xEC01765ECB237CCA,
    0xB7E9EC01765ECB23, 0xBD7DB7E9EC01765E, 0x9A5FBD7DB7E9EC01, 0x5BE89A5FBD7DB7E9,
    0x0A945BE89A5FBD7D, 0x27220A945BE89A5F, 0xC1B727220A945BE8, 0x517CC1B727220A94,
};
static const word LAST_COUNTER[2] = {0xB7E151628AED2A6A, 0xBF7158809CF4F3C7};
static const int SCHEDULE_ROTATIONS[4] = {11, 23, 37, 59}, STEP_ROTATIONS[4] = {29, 41, 53, 13};
#endif

// The four message words that each further word is made of.
static const int SOURCES[16][4] = {
    {9, 11, 13, 15}, {8, 10, 12, 14}, {1, 3,  5,  7}, {0, 2,  4,  6},
    {0,  4, 10, 14}, {1,  7, 11, 13}, {2, 6,  8, 12}, {3, 5,  9, 15},
    {1,  3, 13, 15}, {4,  6,  8, 10}, {5, 7,  9, 11}, {0, 2, 12, 14},
    {0,  6, 10, 12}, {1,  5, 11, 15}, {2, 4,  8, 14}, {3, 7,  9, 13},
};

// The two words that each step takes.
static const int STEP_WORDS[2 * STEPS] = {
    16, 17,  0, 1,  2,  3,  4,  5, 6,  7, 18, 19,  8,  9, 10, 11, 12, 13, 14, 15,
    20, 21,  3, 6,  9, 12, 15,  2, 5,  8, 22, 23, 11, 14,  1,  4,  7, 10, 13,  0,
    24, 25, 12, 5, 14,  7,  0,  9, 2, 11, 26, 27,  4, 13,  6, 15,  8,  1, 10,  3,
    28, 29,  7, 2, 13,  8,  3, 14, 9,  4, 30, 31, 15, 10,  5,  0, 11,  6,  1, 12,
};
// clang-format on

struct hash_state {
  word h[8];
};

// Widened, because V8 does a load twice if it can fold it into an XOR.
INLINE uint64_t fetch(const volatile word *address) {
  uint64_t x = *address;
  OPAQUE(x);
  return x;
}

INLINE word g(word x) {
  uint64_t sum = 0;
  UNROLL for (size_t j = 0; j < sizeof x; j++) {
    const word *shares = FOR_WORD(G_32, G_64) + 256 * j;
    sum ^= fetch(shares + (uint8_t)(x >> 8 * j));
  }
  OPAQUE(sum);
  return (word)sum;
}

NOINLINE static void compress(volatile word h[8], const uint8_t *block, word counter_high,
                              word counter_low) {
  word schedule[32], *w = schedule;
  UNROLL for (int i = 0; i < 16; i += 4) {
    STORE(row, w + i, swap_bytes(LOAD(row, block + i * sizeof(word))));
  }
  KEEP_ORDER(w); // So that a word is loaded where it is used, instead of taking up a register.
  UNROLL for (int k = 0; k < 16; k++) {
    uint64_t sum = 0;
    UNROLL for (int i = 0; i < 4; i++) sum ^= fetch(w + SOURCES[k][i]);
    OPAQUE(sum);
    w[16 + k] = rotate_left((word)sum ^ K[k], SCHEDULE_ROTATIONS[k % 4]);
  }

  word v[8];
  h[0] ^= counter_high;
  h[4] ^= counter_low;
  UNROLL for (int i = 0; i < 8; i++) v[i] = h[i];

  UNROLL for (int step = 0; step < STEPS; step++) {
    word next[8];
    UNROLL for (int half = 0; half < 2; half++) {
      const word *from = v + 4 * half;
      uint64_t extended = from[0] ^ fetch(w + STEP_WORDS[2 * step + half]);
      OPAQUE(extended);
      word x = (word)extended, t = g(x);
      KEEP_ORDER(t);
      next[4 * half + 1] = x;
      next[4 * half + 2] = from[1] ^ t;
      next[4 * half + 3] = from[2] ^ rotate_left(t, STEP_ROTATIONS[2 * half]);
      next[(4 * half + 4) % 8] = from[3] ^ rotate_left(t, STEP_ROTATIONS[2 * half + 1]);
    }
    // The chaining value is fed forward twice: halfway, and at the end.
    UNROLL for (int i = 0; i < 8; i++) {
      v[i] = step % 20 == 19 ? next[i] ^ h[i] : next[i];
      KEEP_ORDER(v[i]);
    }
  }
  UNROLL for (int i = 0; i < 8; i++) h[i] = v[i];
}

// The initial values are those of SHA-2, except that ARIRANG-224 takes the upper halves.
uint32_t hash_init(hash_state *s, const hash_config *config, UNUSED uint8_t *prefix) {
  const uint64_t *roots = config->out_len == sizeof s->h ? SQUARE_ROOTS : SQUARE_ROOTS + 8;
  ROLLED for (int i = 0; i < 8; i++) s->h[i] = (word)(roots[i] >> (64 - WORD_BITS));
  return 0;
}

void hash_absorb(hash_state *s, UNUSED const hash_config *config, hash_position position,
                 uint8_t *in, uint32_t len) {
  uint64_t counter = (uint64_t)position / BLOCK_LEN;
  for (uint32_t at = 0; at < len; at += BLOCK_LEN, counter++) {
    compress(s->h, in + at, FOR_WORD(counter >> 32, 0), (word)counter);
  }
}

void hash_finish(hash_state *s, const hash_config *config, hash_position position, uint8_t *tail,
                 uint32_t len) {
  uint64_t bits = 8 * ((uint64_t)position + len);
  uint32_t last = pad_with_number(tail, len, BLOCK_LEN, 2 * sizeof(word), bits) - BLOCK_LEN;
  hash_absorb(s, config, position, tail, last);
  compress(s->h, tail + last, LAST_COUNTER[0], LAST_COUNTER[1]);
}

void hash_squeeze(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                  uint8_t *out, UNUSED uint32_t len) {
  UNROLL for (int i = 0; i < 8; i += 4) {
    STORE(row, out + i * sizeof(word), swap_bytes(LOAD(row, s->h + i)));
  }
}

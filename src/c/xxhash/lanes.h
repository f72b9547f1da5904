// The part that XXH32 and XXH64 have in common: four accumulators, each of which takes every fourth
// word. `hash_absorb` and `hash_finish` are left to define. The latter puts the result in acc[0].
#pragma once

#include "../word.h"
#include "xxhash.h"

enum { STRIPE_LEN = 4 * sizeof(word) };

#define PRIME_1 FOR_WORD(P1, Q1)
#define PRIME_2 FOR_WORD(P2, Q2)

struct hash_state {
  word acc[4];
};

// Until the first stripe, this accumulator is the seed.
enum { SEED_LANE = 2 };

INLINE word stir(word acc, word product) {
  return rotate_left((word)(acc + product), FOR_WORD(13, 31)) * PRIME_1;
}

INLINE word lane_round(word acc, word input) { return stir(acc, input * PRIME_2); }

// Takes all whole stripes, and returns their length.
NOINLINE static uint32_t take_stripes(hash_state *s, const uint8_t *in, uint32_t len) {
  hash_state local = *s;
  ROLLED for (uint32_t count = len / STRIPE_LEN; count > 0; count--, in += STRIPE_LEN) {
    UNROLL for (int j = 0; j < 4; j++) {
      local.acc[j] = lane_round(local.acc[j], LOAD(word, in + j * sizeof(word)));
      KEEP_ORDER(local.acc[j]);
    }
  }
  *s = local;
  return len - len % STRIPE_LEN;
}

INLINE word converge(const hash_state *s) {
  return rotate_left(s->acc[0], 1) + rotate_left(s->acc[1], 7) + rotate_left(s->acc[2], 12) +
         rotate_left(s->acc[3], 18);
}

uint32_t hash_init(hash_state *s, const hash_config *config, UNUSED uint8_t *prefix) {
  word seed = (word)seed_of(config);
  *s = (hash_state){{seed + PRIME_1 + PRIME_2, seed + PRIME_2, seed, seed - PRIME_1}};
  return 0;
}

void hash_squeeze(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                  uint8_t *out, UNUSED uint32_t len) {
  STORE(word, out, FOR_WORD(__builtin_bswap32, __builtin_bswap64)(s->acc[0]));
}

// XXH3 on input of more than 240 bytes, and the state of both its sizes.
//
// A stride is a block of 16 stripes. The caller holds back a stripe, for two reasons: the message's
// last block is not scrambled even if it is full, and its last 64 bytes are always taken as a
// stripe of their own. So a message that is short enough for the other methods arrives whole in the
// tail.
#pragma once

#include "xxh3_mixing.h"

enum { STRIPE_LEN = 64, BLOCK_STRIPES = 16, BLOCK_LEN = BLOCK_STRIPES * STRIPE_LEN };
enum { MAX_SHORT_LEN = 240 };

// Where in the secret each step starts to read.
enum { SCRAMBLE_AT = 128, LAST_STRIPE_AT = 121, LOW_MERGE_AT = 11, HIGH_MERGE_AT = 117 };

struct hash_state {
  uint64_t acc[8]; // `hash_finish` puts the result at the start, with its high half first.
  uint64_t seed;
};

// The seed enters long input through this alone.
INLINE void derive_secret(uint8_t secret[SECRET_LEN], uint64_t seed) {
  ROLLED for (int at = 0; at < SECRET_LEN; at += 16) {
    STORE(u64x2, secret + at, LOAD(u64x2, SECRET + at) + ((u64x2){seed, -seed}));
  }
}

// The product of the halves of each word.
INLINE u64x4 multiply_halves_of(u64x4 y) {
#ifdef __wasm_simd128__
  v128_t lows = wasm_i32x4_shuffle(LOW_HALF(y), HIGH_HALF(y), 0, 2, 4, 6);
  v128_t highs = wasm_i32x4_shuffle(LOW_HALF(y), HIGH_HALF(y), 1, 3, 5, 7);
  return JOIN((u64x2)wasm_u64x2_extmul_low_u32x4(lows, highs),
              (u64x2)wasm_u64x2_extmul_high_u32x4(lows, highs));
#else
  return (y & 0xFFFFFFFF) * (y >> 32);
#endif
}

// Each stripe reads the secret 8 bytes further on. The two halves of a stripe do not affect each
// other, and one at a time fits the registers.
NOINLINE static void accumulate(hash_state *s, const uint8_t *in, const uint8_t *secret,
                                uint32_t stripes) {
  for (int half = 0; half < STRIPE_LEN; half += 32) {
    u64x4 products = LOAD(u64x4, s->acc + half / 8), inputs = {0};
    for (uint32_t i = 0; i < stripes; i++) {
      u64x4 x = LOAD(u64x4, in + half + i * STRIPE_LEN);
      inputs += x;
      products += multiply_halves_of(x ^ LOAD(u64x4, secret + half + 8 * i));
    }
    // A word of input is added to its neighbour's accumulator.
    STORE(u64x4, s->acc + half / 8, products + __builtin_shufflevector(inputs, inputs, 1, 0, 3, 2));
  }
}

NOINLINE static void take_block(hash_state *s, const uint8_t *in, const uint8_t *secret) {
  accumulate(s, in, secret, BLOCK_STRIPES);
  for (int i = 0; i < 8; i++) {
    s->acc[i] = (xorshift(s->acc[i], 47) ^ read64(secret + SCRAMBLE_AT + 8 * i)) * P1;
  }
}

// Takes the last stripes, and gives the secret for `merge`. `len` is at least a stripe.
INLINE void take_tail(hash_state *s, const uint8_t *tail, uint32_t len,
                      uint8_t secret[SECRET_LEN]) {
  derive_secret(secret, s->seed);
  for (; len > BLOCK_LEN; tail += BLOCK_LEN, len -= BLOCK_LEN) take_block(s, tail, secret);
  accumulate(s, tail, secret, (len - 1) / STRIPE_LEN);
  accumulate(s, tail + len - STRIPE_LEN, secret + LAST_STRIPE_AT, 1);
}

INLINE uint64_t merge(const hash_state *s, uint64_t h, const uint8_t *secret) {
  ROLLED for (int i = 0; i < 4; i++) h += mix((const uint8_t *)s->acc + 16 * i, secret + 16 * i, 0);
  return avalanche3(h);
}

uint32_t hash_init(hash_state *s, const hash_config *config, UNUSED uint8_t *prefix) {
  *s = (hash_state){{P3, Q1, Q2, Q3, Q4, P2, Q5, P1}, seed_of(config)};
  return 0;
}

void hash_absorb(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                 uint8_t *in, uint32_t len) {
  uint8_t secret[SECRET_LEN];
  derive_secret(secret, s->seed);
  for (uint32_t at = 0; at < len; at += BLOCK_LEN) take_block(s, in + at, secret);
}

void hash_squeeze(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                  uint8_t *out, uint32_t len) {
  ROLLED for (uint32_t i = 0; i < len / 8; i++) {
    STORE(uint64_t, out + 8 * i, __builtin_bswap64(s->acc[i]));
  }
}

// The sponge of FIPS 202 section 4, over lanes that live in a hash's state.
#pragma once

#include "../hash.h"

#define KECCAK_LANE uint64_t
#include "permutation.h"

NOINLINE static void permute(volatile uint64_t state[25], uint32_t rounds) {
  uint64_t c[5] = {0};
  UNROLL for (int i = 0; i < 25; i++) {
    c[i % 5] ^= IS_FLIPPED(i) ? (state[i] = ~state[i]) : state[i];
    KEEP_ORDER(c[i % 5]);
  }
  keccak_rounds(state, c, rounds);
  UNROLL for (int i = 0; i < 25; i++) if (IS_FLIPPED(i)) state[i] = ~state[i];
}

// The constants of every kernel of this family begin with these.
enum { RATE, ROUNDS, OWN_CONSTANT };

typedef struct {
  uint64_t *lanes;
  uint32_t rate, rounds;
  uint32_t at; // The offset in the current block.
} sponge;

// The sponge after `position` bytes of input, or of output.
INLINE sponge sponge_at(uint64_t lanes[25], const hash_config *config, uint64_t position) {
  uint32_t rate = config->constants[RATE];
  // A short message's position is 0, and a 64-bit division takes up to 90 cycles.
  return (sponge){lanes, rate, config->constants[ROUNDS], position ? position % rate : 0};
}

static void sponge_absorb(sponge *s, const void *input, uint32_t len) {
  for (const uint8_t *in = input; len > 0;) {
    uint32_t taken = min_u32(s->rate - s->at, len), i = 0;
    uint8_t *block = (uint8_t *)s->lanes + s->at;
    ROLLED for (; i + 8 <= taken; i += 8) {
      STORE(uint64_t, block + i, LOAD(uint64_t, block + i) ^ LOAD(uint64_t, in + i));
    }
    ROLLED for (; i < taken; i++) block[i] ^= in[i];
    in += taken, len -= taken, s->at += taken;
    if (s->at == s->rate) permute(s->lanes, s->rounds), s->at = 0;
  }
}

// Ends the input. `suffix` holds the domain bits and the first bit of the padding.
static void sponge_pad(sponge *s, uint8_t suffix) {
  ((uint8_t *)s->lanes)[s->at] ^= suffix;
  ((uint8_t *)s->lanes)[s->rate - 1] ^= 0x80;
  s->at = 0;
}

// Each block is permuted when its first byte is read, so that a digest costs no spare permutation.
static void sponge_squeeze(sponge *s, uint8_t *out, uint32_t len) {
  while (len > 0) {
    if (s->at == 0) permute(s->lanes, s->rounds);
    uint32_t taken = min_u32(s->rate - s->at, len);
    __builtin_memcpy(out, (uint8_t *)s->lanes + s->at, taken);
    out += taken, len -= taken, s->at += taken;
    if (s->at == s->rate) s->at = 0;
  }
}

// Every state of this family begins with the lanes that give the output.
void hash_squeeze(hash_state *s, const hash_config *config, hash_position position, uint8_t *out,
                  uint32_t len) {
  sponge output = sponge_at((uint64_t *)s, config, (uint64_t)position);
  sponge_squeeze(&output, out, len);
}

// An integer, big-endian in at least `min_len` bytes, with their count before or after them.
// This is left_encode and right_encode of SP 800-185, and length_encode of RFC 9861.
typedef struct {
  uint8_t bytes[9], len;
} encoded_integer;

typedef enum { COUNT_FIRST, COUNT_LAST } count_place;

static inline encoded_integer encode_integer(uint64_t x, int min_len, count_place place) {
  int count = min_len;
  while (count < 8 && x >> 8 * count) count++;
  encoded_integer result = {.len = count + 1};
  result.bytes[place == COUNT_FIRST ? 0 : count] = count;
  ROLLED for (int i = 0; i < count; i++) {
    result.bytes[i + (place == COUNT_FIRST)] = x >> 8 * (count - 1 - i);
  }
  return result;
}

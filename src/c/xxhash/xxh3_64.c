// XXH3-64 of the xxHash specification, with the default secret. The length chooses one of seven
// methods. No branch or address depends on the message's bytes or the seed.
#include "xxh3_long.h"

INLINE uint64_t hash_4_to_8(const uint8_t *in, uint32_t len, uint64_t seed) {
  uint64_t h = (uint64_t)read32(in) << 32 | read32(in + len - 4);
  h ^= secret_pair64(8) - spread_seed(seed);
  h = (h ^ rotate_left(h, 49) ^ rotate_left(h, 24)) * M2;
  h = (h ^ ((h >> 35) + len)) * M2;
  return xorshift(h, 28);
}

INLINE uint64_t hash_9_to_16(const uint8_t *in, uint32_t len, uint64_t seed) {
  uint64_t a = read64(in) ^ (secret_pair64(24) + seed);
  uint64_t b = read64(in + len - 8) ^ (secret_pair64(40) - seed);
  return avalanche3(len + __builtin_bswap64(a) + b + folded_product(a, b));
}

// From both ends towards the middle.
INLINE uint64_t hash_17_to_128(const uint8_t *in, uint32_t len, uint64_t seed) {
  uint64_t h = len * Q1;
  ROLLED for (uint32_t at = 0; 2 * at < len; at += 16) {
    h += mix(in + at, SECRET + 2 * at, seed) + mix(in + len - 16 - at, SECRET + 2 * at + 16, seed);
  }
  return avalanche3(h);
}

INLINE uint64_t hash_129_to_240(const uint8_t *in, uint32_t len, uint64_t seed) {
  uint64_t h = len * Q1;
  uint32_t at = 0;
  ROLLED for (; at < 128; at += 16) h += mix(in + at, SECRET + at, seed);
  h = avalanche3(h);
  ROLLED for (; at + 16 <= len; at += 16) h += mix(in + at, SECRET + (at - 125), seed);
  return avalanche3(h + mix(in + len - 16, SECRET + 119, seed));
}

INLINE uint64_t hash_short(const uint8_t *in, uint32_t len, uint64_t seed) {
  if (len == 0) return avalanche64(seed ^ secret_pair64(56));
  if (len <= 3) return hash64_1_to_3(in, len, seed);
  if (len <= 8) return hash_4_to_8(in, len, seed);
  if (len <= 16) return hash_9_to_16(in, len, seed);
  if (len <= 128) return hash_17_to_128(in, len, seed);
  return hash_129_to_240(in, len, seed);
}

INLINE uint64_t hash_long(hash_state *s, const uint8_t *tail, uint32_t len, uint64_t total_len) {
  uint8_t secret[SECRET_LEN];
  take_tail(s, tail, len, secret);
  return merge(s, total_len * Q1, secret + LOW_MERGE_AT);
}

void hash_finish(hash_state *s, UNUSED const hash_config *config, hash_position position,
                 uint8_t *tail, uint32_t len) {
  uint64_t total_len = (uint64_t)position + len;
  s->acc[0] = total_len <= MAX_SHORT_LEN ? hash_short(tail, len, s->seed)
                                         : hash_long(s, tail, len, total_len);
}

// XXH3-128 of the xxHash specification, with the default secret. The length chooses one of seven
// methods. No branch or address depends on the message's bytes or the seed.
#include "xxh3_long.h"

INLINE uint128 hash_empty(uint64_t seed) {
  return (uint128){avalanche64(seed ^ secret_pair64(64)), avalanche64(seed ^ secret_pair64(80))};
}

INLINE uint128 hash_1_to_3(const uint8_t *in, uint32_t len, uint64_t seed) {
  uint32_t turned = rotate_left(__builtin_bswap32(pack_1_to_3(in, len)), 13);
  return (uint128){hash64_1_to_3(in, len, seed), avalanche64(turned ^ (secret_pair32(8) - seed))};
}

INLINE uint128 hash_4_to_8(const uint8_t *in, uint32_t len, uint64_t seed) {
  uint64_t ends = (uint64_t)read32(in + len - 4) << 32 | read32(in);
  uint128 h = full_product(ends ^ (secret_pair64(16) + spread_seed(seed)), Q1 + 4 * len);
  h.high += h.low << 1;
  h.low ^= h.high >> 3;
  return (uint128){xorshift(xorshift(h.low, 35) * M2, 28), avalanche3(h.high)};
}

INLINE uint128 hash_9_to_16(const uint8_t *in, uint32_t len, uint64_t seed) {
  uint64_t last = read64(in + len - 8);
  uint128 h = full_product(read64(in) ^ last ^ (secret_pair64(32) - seed), Q1);
  last ^= secret_pair64(48) + seed;
  h.low += (uint64_t)(len - 1) << 54;
  h.high += last + (last & 0xFFFFFFFF) * (P2 - 1);
  uint128 product = full_product(h.low ^ __builtin_bswap64(h.high), Q2);
  return (uint128){avalanche3(product.low), avalanche3(product.high + h.high * Q2)};
}

// Mixes 16 bytes at `p` and 16 at `q` into both halves.
INLINE uint128 mix_two(uint128 h, const uint8_t *p, const uint8_t *q, const uint8_t *secret,
                       uint64_t seed) {
  return (uint128){(h.low + mix(p, secret, seed)) ^ (read64(q) + read64(q + 8)),
                   (h.high + mix(q, secret + 16, seed)) ^ (read64(p) + read64(p + 8))};
}

// The last step for 17 to 240 bytes.
INLINE uint128 cross_halves(uint128 h, uint32_t len, uint64_t seed) {
  return (uint128){avalanche3(h.low + h.high),
                   -avalanche3(h.low * Q1 + h.high * Q4 + (len - seed) * Q2)};
}

// From the middle towards both ends.
INLINE uint128 hash_17_to_128(const uint8_t *in, uint32_t len, uint64_t seed) {
  uint128 h = {len * Q1, 0};
  ROLLED for (int at = (len - 1) / 32 * 16; at >= 0; at -= 16) {
    h = mix_two(h, in + at, in + len - 16 - at, SECRET + 2 * at, seed);
  }
  return cross_halves(h, len, seed);
}

INLINE uint128 hash_129_to_240(const uint8_t *in, uint32_t len, uint64_t seed) {
  uint128 h = {len * Q1, 0};
  uint32_t at = 0;
  ROLLED for (; at < 128; at += 32) h = mix_two(h, in + at, in + at + 16, SECRET + at, seed);
  h = (uint128){avalanche3(h.low), avalanche3(h.high)};
  ROLLED for (; at + 32 <= len; at += 32) {
    h = mix_two(h, in + at, in + at + 16, SECRET + (at - 125), seed);
  }
  return cross_halves(mix_two(h, in + len - 16, in + len - 32, SECRET + 103, -seed), len, seed);
}

INLINE uint128 hash_short(const uint8_t *in, uint32_t len, uint64_t seed) {
  if (len == 0) return hash_empty(seed);
  if (len <= 3) return hash_1_to_3(in, len, seed);
  if (len <= 8) return hash_4_to_8(in, len, seed);
  if (len <= 16) return hash_9_to_16(in, len, seed);
  if (len <= 128) return hash_17_to_128(in, len, seed);
  return hash_129_to_240(in, len, seed);
}

INLINE uint128 hash_long(hash_state *s, const uint8_t *tail, uint32_t len, uint64_t total_len) {
  uint8_t secret[SECRET_LEN];
  take_tail(s, tail, len, secret);
  return (uint128){merge(s, total_len * Q1, secret + LOW_MERGE_AT),
                   merge(s, ~(total_len * Q2), secret + HIGH_MERGE_AT)};
}

void hash_finish(hash_state *s, UNUSED const hash_config *config, hash_position position,
                 uint8_t *tail, uint32_t len) {
  uint64_t total_len = (uint64_t)position + len;
  uint128 h = total_len <= MAX_SHORT_LEN ? hash_short(tail, len, s->seed)
                                         : hash_long(s, tail, len, total_len);
  s->acc[0] = h.high;
  s->acc[1] = h.low;
}

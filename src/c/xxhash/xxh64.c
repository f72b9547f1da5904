// XXH64 of the xxHash specification. No branch or address depends on the message or the seed.
#include "lanes.h"

void hash_absorb(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                 uint8_t *in, uint32_t len) {
  take_stripes(s, in, len);
}

INLINE uint64_t merge_lanes(const hash_state *s) {
  uint64_t h = converge(s);
  for (int j = 0; j < 4; j++) h = (h ^ lane_round(0, s->acc[j])) * Q1 + Q4;
  return h;
}

void hash_finish(hash_state *s, UNUSED const hash_config *config, hash_position position,
                 uint8_t *tail, uint32_t len) {
  uint64_t total_len = (uint64_t)position + len;
  uint32_t at = take_stripes(s, tail, len);
  uint64_t h = total_len >= STRIPE_LEN ? merge_lanes(s) : s->acc[SEED_LANE] + Q5;
  h += total_len;

  ROLLED for (; at + 8 <= len; at += 8) {
    h = rotate_left(h ^ lane_round(0, read64(tail + at)), 27) * Q1 + Q4;
  }
  if (at + 4 <= len) {
    h = rotate_left(h ^ read32(tail + at) * Q1, 23) * Q2 + Q3;
    at += 4;
  }
  ROLLED for (; at < len; at++) h = rotate_left(h ^ tail[at] * Q5, 11) * Q1;
  s->acc[0] = avalanche64(h);
}

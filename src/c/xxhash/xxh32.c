// XXH32 of the xxHash specification. No branch or address depends on the message or the seed.
#include "lanes.h"

#ifdef __wasm_simd128__

// Half of the multiplications need only the input, so vectors do those in place, a batch ahead.
// The others form a chain for each accumulator, and a scalar multiplication ends sooner.
enum { BATCH_LEN = 8 * STRIPE_LEN };

INLINE void multiply_batch(uint8_t *batch) {
  OPAQUE(batch); // Keeps each distance a constant offset.
  UNROLL for (int at = 0; at < BATCH_LEN; at += STRIPE_LEN) {
    STORE(u32x4, batch + at, LOAD(u32x4, batch + at) * P2);
  }
}

INLINE void stir_batch(hash_state *s, const uint8_t *products) {
  OPAQUE(products);
  UNROLL for (int i = 0; i < BATCH_LEN / 4; i++) {
    s->acc[i % 4] = stir(s->acc[i % 4], read32(products + 4 * i));
    KEEP_ORDER(s->acc[i % 4]);
  }
}

#endif

void hash_absorb(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                 uint8_t *in, uint32_t len) {
#ifdef __wasm_simd128__
  hash_state local = *s;
  ROLLED for (uint32_t at = 0; at <= len; at += BATCH_LEN) {
    if (at < len) multiply_batch(in + at);
    if (at > 0) stir_batch(&local, in + at - BATCH_LEN);
  }
  *s = local;
#else
  take_stripes(s, in, len);
#endif
}

void hash_finish(hash_state *s, UNUSED const hash_config *config, hash_position position,
                 uint8_t *tail, uint32_t len) {
  // The whole length chooses the method, though only its low 32 bits are added.
  uint64_t total_len = (uint64_t)position + len;
  uint32_t at = take_stripes(s, tail, len);
  uint32_t h = total_len >= STRIPE_LEN ? converge(s) : s->acc[SEED_LANE] + P5;
  h += (uint32_t)total_len;

  ROLLED for (; at + 4 <= len; at += 4) h = rotate_left(h + read32(tail + at) * P3, 17) * P4;
  ROLLED for (; at < len; at++) h = rotate_left(h + tail[at] * P5, 11) * P1;
  s->acc[0] = xorshift(xorshift(xorshift(h, 15) * P2, 13) * P3, 16);
}

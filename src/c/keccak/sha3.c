// The plain sponges: SHA-3 and SHAKE (FIPS 202), Keccak, and TurboSHAKE (RFC 9861). No branch or
// address depends on the message.
//
// One state's words rotate by different counts, which vectors cannot do. So the SIMD build differs
// only in having `hash_many`, which works on two states at once.
#include "sponge.h"

// TurboSHAKE has no suffix of its own, and takes it from its option.
enum { SUFFIX = OWN_CONSTANT, DOMAIN = 0 };

typedef uint64_t word;
enum { WORDS = 25 };

struct hash_state {
  word h[WORDS];
};

INLINE uint8_t suffix_of(const hash_config *config) {
  return config->constants[SUFFIX] ? config->constants[SUFFIX] : config->options[DOMAIN].value;
}

INLINE void absorb_blocks(hash_state *s, const hash_config *config, const uint8_t *in,
                          uint32_t len) {
  sponge message = sponge_at(s->h, config, 0);
  sponge_absorb(&message, in, len);
}

uint32_t hash_init(UNUSED hash_state *s, UNUSED const hash_config *config, UNUSED uint8_t *prefix) {
  return 0;
}

void hash_finish(hash_state *s, const hash_config *config, UNUSED hash_position position,
                 uint8_t *tail, uint32_t len) {
  sponge message = sponge_at(s->h, config, 0);
  sponge_absorb(&message, tail, len);
  sponge_pad(&message, suffix_of(config));
}

void hash_absorb(hash_state *s, const hash_config *config, UNUSED hash_position position,
                 uint8_t *in, uint32_t len) {
  absorb_blocks(s, config, in, len);
}

#ifdef __wasm_simd128__

#include "../copy_marked.h"

#define KECCAK_LANE u64x2
#include "permutation.h"

typedef u64x2 lanes;
enum { MAX_PADDED_LEN = 176 }; // The greatest rate, rounded up to whole vectors.

INLINE uint32_t block_len_of(const hash_config *config) { return config->constants[RATE]; }

INLINE u64x2 digest_words(u64x2 words) { return words; }

INLINE uint32_t write_last_blocks(const hash_config *config, uint8_t out[MAX_PADDED_LEN],
                                  const uint8_t *tail, uint32_t tail_len,
                                  UNUSED uint32_t message_len) {
  uint32_t rate = block_len_of(config);
  copy_marked(out, rate, tail, tail_len, suffix_of(config));
  out[rate - 1] ^= 0x80;
  return rate;
}

NOINLINE static void absorb_lanes(u64x2 h[WORDS], const hash_config *config,
                                  const uint8_t *const blocks[2]) {
  const uint8_t *first = blocks[0], *second = blocks[1];
  ROLLED for (uint32_t i = 0, words = block_len_of(config) / 8; i < words; i++) {
    h[i] ^= (u64x2){LOAD(word, first + 8 * i), LOAD(word, second + 8 * i)};
  }
  u64x2 parities[5] = {0};
  UNROLL for (int i = 0; i < WORDS; i++) parities[i % 5] = in_order(parities[i % 5] ^ h[i]);
  keccak_rounds(h, parities, config->constants[ROUNDS]);
}

#include "../many.h"

uint32_t hash_many(const hash_state *s, const hash_config *config, const uint8_t *in,
                   const uint32_t *lens, uint32_t count, uint8_t *out) {
  return hash_in_lanes(s, config, in, lens, count, out);
}

#endif

// The construction that MD5, SHA-1, SHA-2 and their kin share: pad the message with its length in
// bits, compress it block by block, and give the start of the chaining value as the digest.
//
// The including file defines `hash_init`, and before it includes this one:
//
//   word, WORDS        The type and the number of the words of the chaining value.
//   BLOCK_LEN, LENGTH_FIELD_LEN
//   IS_BIG_ENDIAN      Whether the length is written so.
//   SWAPS_DIGEST       Whether each word's bytes are reversed on the way out.
//   COMPRESS(h, block)
#pragma once

#include "hash.h"
#include "vector.h"

struct hash_state {
  word h[WORDS];
};

// The last eight bytes of the padding, as the big-endian number that `pad_with_number` takes.
INLINE uint64_t length_field(uint64_t message_len) {
  return IS_BIG_ENDIAN ? 8 * message_len : __builtin_bswap64(8 * message_len);
}

typedef word words_in_vector __attribute__((vector_size(16)));

// Words of the final state, with their bytes as the digest has them.
INLINE words_in_vector digest_words(words_in_vector x) { return SWAPS_DIGEST ? swap_bytes(x) : x; }

INLINE void absorb_blocks(hash_state *s, UNUSED const hash_config *config, const uint8_t *in,
                          uint32_t len) {
  for (uint32_t at = 0; at < len; at += BLOCK_LEN) COMPRESS(s->h, in + at);
}

void hash_absorb(hash_state *s, const hash_config *config, UNUSED hash_position position,
                 uint8_t *in, uint32_t len) {
  absorb_blocks(s, config, in, len);
}

void hash_finish(hash_state *s, const hash_config *config, hash_position position, uint8_t *tail,
                 uint32_t len) {
  uint64_t field = length_field((uint64_t)position + len);
  hash_absorb(s, config, position, tail,
              pad_with_number(tail, len, BLOCK_LEN, LENGTH_FIELD_LEN, field));
}

void hash_squeeze(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                  uint8_t *out, UNUSED uint32_t len) {
  enum { STEP = 16 / sizeof(word) };
  UNROLL for (int first = 0; first < WORDS; first += STEP) {
    words_in_vector x = {0};
    UNROLL for (int i = 0; i < STEP; i++) if (first + i < WORDS) x[i] = s->h[first + i];
    STORE(words_in_vector, out + sizeof(word) * first, digest_words(x));
  }
}

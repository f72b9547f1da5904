// SHA-256 of FIPS 180-4. No branch or address depends on the message.
#include "../hash.h"
#include "compress.h"

struct hash_state {
  uint32_t h[8];
};

uint32_t hash_init(hash_state *s, UNUSED const hash_config *config, UNUSED uint8_t *prefix) {
  sha256_start(s->h);
  return 0;
}

void hash_absorb(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                 uint8_t *in, uint32_t len) {
  for (uint32_t at = 0; at < len; at += SHA256_BLOCK_LEN) sha256_compress(s->h, in + at);
}

// Section 5.1.1.
void hash_finish(hash_state *s, const hash_config *config, hash_position position, uint8_t *tail,
                 uint32_t len) {
  uint32_t padded_len =
      pad_with_number(tail, len, SHA256_BLOCK_LEN, 8, 8 * ((uint64_t)position + len));
  hash_absorb(s, config, position, tail, padded_len);
}

void hash_squeeze(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                  uint8_t *out, UNUSED uint32_t len) {
  sha256_write(out, s->h);
}

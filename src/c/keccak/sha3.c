// The plain sponges: SHA-3 and SHAKE (FIPS 202), Keccak-256, and TurboSHAKE (RFC 9861).
// There is no SIMD build: one state's lanes rotate by different counts, which vectors cannot do.
#include "sponge.h"

// TurboSHAKE has no suffix of its own, and takes it from its option.
enum { SUFFIX = OWN_CONSTANT, DOMAIN = 0 };

struct hash_state {
  uint64_t lanes[25];
};

uint32_t hash_init(UNUSED hash_state *s, UNUSED const hash_config *config, UNUSED uint8_t *prefix) {
  return 0;
}

void hash_finish(hash_state *s, const hash_config *config, UNUSED hash_position position,
                 uint8_t *tail, uint32_t len) {
  sponge message = sponge_at(s->lanes, config, 0);
  sponge_absorb(&message, tail, len);
  sponge_pad(&message,
             config->constants[SUFFIX] ? config->constants[SUFFIX] : config->options[DOMAIN].value);
}

void hash_absorb(hash_state *s, const hash_config *config, UNUSED hash_position position,
                 uint8_t *in, uint32_t len) {
  sponge message = sponge_at(s->lanes, config, 0);
  sponge_absorb(&message, in, len);
}

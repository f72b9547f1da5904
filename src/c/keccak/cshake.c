// cSHAKE and KMAC of NIST SP 800-185, sections 3 and 4. Like sha3.c, it has no SIMD build.
#include "sp800_185.h"

enum { IS_KMAC = OWN_CONSTANT };
enum { CUSTOMIZATION, NAME, KEY = NAME };

struct hash_state {
  uint64_t lanes[25];
  uint64_t is_customized; // If not, cSHAKE is SHAKE.
};

uint32_t hash_init(hash_state *s, const hash_config *config, UNUSED uint8_t *prefix) {
  int is_kmac = config->constants[IS_KMAC];
  hash_option name = is_kmac ? FUNCTION_NAME("KMAC") : config->options[NAME];
  hash_option customization = config->options[CUSTOMIZATION];
  sponge start = sponge_at(s->lanes, config, 0);

  s->is_customized = name.value > 0 || customization.value > 0;
  if (s->is_customized) start_cshake(&start, name, customization);
  if (is_kmac) absorb_padded_strings(&start, &config->options[KEY], 1);
  return 0;
}

void hash_absorb(hash_state *s, const hash_config *config, UNUSED hash_position position,
                 uint8_t *in, uint32_t len) {
  sponge message = sponge_at(s->lanes, config, 0);
  sponge_absorb(&message, in, len);
}

void hash_finish(hash_state *s, const hash_config *config, UNUSED hash_position position,
                 uint8_t *tail, uint32_t len) {
  sponge message = sponge_at(s->lanes, config, 0);
  sponge_absorb(&message, tail, len);
  if (config->constants[IS_KMAC])
    absorb_integer(&message, 8 * (uint64_t)config->out_len, COUNT_LAST);
  sponge_pad(&message, s->is_customized ? CSHAKE_SUFFIX : SHAKE_SUFFIX);
}

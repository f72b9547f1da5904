// cSHAKE, KMAC and TupleHash of NIST SP 800-185, sections 3 to 5. The caller puts the length of
// each element of a tuple before it. Like sha3.c, it has no SIMD build.
// No branch or address depends on the message or the key.
#include "sp800_185.h"

enum { FUNCTION = OWN_CONSTANT };
enum { CSHAKE, KMAC, KMAC_XOF, TUPLE_HASH };
enum { CUSTOMIZATION, NAME, KEY = NAME };

struct hash_state {
  uint64_t lanes[25];
  uint64_t is_customized; // If not, cSHAKE is SHAKE.
};

uint32_t hash_init(hash_state *s, const hash_config *config, UNUSED uint8_t *prefix) {
  uint32_t function = config->constants[FUNCTION];
  int is_kmac = function == KMAC || function == KMAC_XOF;
  hash_option name = config->options[NAME];
  if (is_kmac) name = FUNCTION_NAME("KMAC");
  if (function == TUPLE_HASH) name = FUNCTION_NAME("TupleHash");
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
  uint32_t function = config->constants[FUNCTION];
  if (function != CSHAKE) absorb_output_length(&message, config, function == KMAC_XOF);
  sponge_pad(&message, s->is_customized ? CSHAKE_SUFFIX : SHAKE_SUFFIX);
}

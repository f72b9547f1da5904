// The encodings of NIST SP 800-185 section 2.3, and the start of cSHAKE.
#pragma once

#include "sponge.h"

enum { SHAKE_SUFFIX = 0x1F, CSHAKE_SUFFIX = 0x04 };

#define FUNCTION_NAME(text) ((hash_option){(const uint8_t *)text, sizeof text - 1})

static void absorb_integer(sponge *s, uint64_t x, count_place place) {
  encoded_integer encoded = encode_integer(x, 1, place);
  sponge_absorb(s, encoded.bytes, encoded.len);
}

// An XOF has 0 in place of its length, so that its output does not depend on it.
INLINE void absorb_output_length(sponge *s, const hash_config *config, int is_xof) {
  absorb_integer(s, is_xof ? 0 : 8 * (uint64_t)config->out_len, COUNT_LAST);
}

// bytepad of the encode_string of each string.
static void absorb_padded_strings(sponge *s, const hash_option *strings, int count) {
  absorb_integer(s, s->rate, COUNT_FIRST);
  ROLLED for (int i = 0; i < count; i++) {
    absorb_integer(s, 8 * (uint64_t)strings[i].value, COUNT_FIRST);
    sponge_absorb(s, strings[i].bytes, strings[i].value);
  }
  if (s->at > 0) permute(s->lanes, s->rounds), s->at = 0;
}

// Section 3.3.
INLINE void start_cshake(sponge *s, hash_option function_name, hash_option customization) {
  absorb_padded_strings(s, (hash_option[]){function_name, customization}, 2);
}

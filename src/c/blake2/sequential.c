// BLAKE2b and BLAKE2s (RFC 7693), with key, salt and personalization.
// The last block is flagged, so the caller holds a full block back until more input arrives.
#include "../hash.h"

#ifdef __wasm_simd128__
#include "compress_rows.h"
#else
#include "compress_words.h"
#endif

enum { KEY, SALT, PERSONALIZATION };

struct hash_state {
  word h[8];
};

// A short value is padded with zeros.
static void add_parameter(word *field, hash_option value) {
  ROLLED for (uint32_t i = 0; i < value.value; i++) { ((uint8_t *)field)[i] ^= value.bytes[i]; }
}

uint32_t hash_init(hash_state *s, const hash_config *config, uint8_t *prefix) {
  hash_option key = config->options[KEY];
  start_chain(s->h, config->out_len, key.value);
  add_parameter(s->h + 4, config->options[SALT]);
  add_parameter(s->h + 6, config->options[PERSONALIZATION]);
  if (key.value == 0) return 0;
  copy_padded(prefix, BLOCK_LEN, key.bytes, key.value);
  return BLOCK_LEN;
}

void hash_absorb(hash_state *s, UNUSED const hash_config *config, hash_position position,
                 uint8_t *in, uint32_t len) {
  uint64_t count = (uint64_t)position;
  for (uint32_t at = 0; at < len; at += BLOCK_LEN) {
    compress(s->h, in + at, count += BLOCK_LEN, MORE_FOLLOWS);
  }
}

void hash_finish(hash_state *s, UNUSED const hash_config *config, hash_position position,
                 uint8_t *tail, uint32_t len) {
  __builtin_memset(tail + len, 0, BLOCK_LEN - len);
  compress(s->h, tail, (uint64_t)position + len, LAST_BLOCK);
}

void hash_squeeze(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                  uint8_t *out, UNUSED uint32_t len) {
  // A word at a time, since V8 calls out of WebAssembly for each memcpy.
  ROLLED for (int i = 0; i < 8; i++) STORE(word, out + i * sizeof(word), s->h[i]);
}

// Grøstl, the SHA-3 finalist: Grøstl-224 and 256 with COLUMNS as 8, Grøstl-384 and 512 with 16.
// VERSION_2008 gives Grøstl-0, which differs in its round constants and shifts.
//
// In the SIMD build no branch or address depends on the message. The scalar twin looks bytes up in
// a table, so its addresses do: the vector method, a byte at a time, would be far too slow.
#include "../hash.h"
#include "shape.h"

// Column by column.
struct hash_state {
  uint8_t h[BLOCK_LEN];
};

// Each defines `compress_blocks`, which is h = P(h ^ m) ^ Q(m) ^ h for each block m, and
// `transform_output`, which is h = P(h) ^ h.
#ifdef __wasm_simd128__
#include "rows.h"
#else
#include "columns.h"
#endif

uint32_t hash_init(hash_state *s, const hash_config *config, UNUSED uint8_t *prefix) {
  STORE(uint16_t, s->h + BLOCK_LEN - 2, __builtin_bswap16(8 * config->out_len));
  return 0;
}

void hash_absorb(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                 uint8_t *in, uint32_t len) {
  compress_blocks(s->h, in, len);
}

// The padding ends in the number of blocks, not of bits.
void hash_finish(hash_state *s, UNUSED const hash_config *config, hash_position position,
                 uint8_t *tail, uint32_t len) {
  uint64_t blocks = ((uint64_t)position + len + 8) / BLOCK_LEN + 1;
  compress_blocks(s->h, tail, pad_with_number(tail, len, BLOCK_LEN, 8, blocks));
  transform_output(s->h);
}

void hash_squeeze(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                  uint8_t *out, uint32_t len) {
  __builtin_memcpy(out, s->h + BLOCK_LEN - len, len);
}

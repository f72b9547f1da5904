// H', the variable-length hash of RFC 9106 section 3.3. Its output can be read in pieces.
#pragma once

#include "blake2b.h"

typedef struct {
  uint8_t v[BLAKE2B_MAX_OUT_LEN];
  uint32_t missing; // Bytes of output not yet read.
} long_hash;

static void long_hash_start(long_hash *s, uint32_t out_len, const void *in, uint32_t in_len) {
  blake2b_state hash;
  blake2b_init(&hash, min_u32(out_len, sizeof s->v));
  blake2b_update(&hash, &out_len, sizeof out_len);
  blake2b_update(&hash, in, in_len);
  blake2b_final(&hash, s->v);
  s->missing = out_len;
}

// Writes as many whole pieces as fit, and returns their length. A piece has at most 64 bytes.
static uint32_t long_hash_read(long_hash *s, uint8_t *out, uint32_t capacity) {
  for (uint32_t written = 0;;) {
    uint32_t piece = s->missing > sizeof s->v ? sizeof s->v / 2 : s->missing;
    if (piece == 0 || piece > capacity - written) return written;
    __builtin_memcpy(out + written, s->v, piece);
    written += piece;
    s->missing -= piece;
    if (s->missing == 0) return written;

    blake2b_state hash;
    blake2b_init(&hash, min_u32(s->missing, sizeof s->v));
    blake2b_update(&hash, s->v, sizeof s->v);
    blake2b_final(&hash, s->v);
  }
}

#include "blake2b.h"

#define WORD_BITS 64
#define BLAKE2_COMPACT // Argon2 spends next to no time here, so unrolling would gain nothing.
#include "../blake2/compress_words.h"

void blake2b_init(blake2b_state *s, uint32_t out_len) {
  start_chain(s->h, out_len, 0);
  s->count = s->pending_len = 0;
  s->out_len = out_len;
}

void blake2b_update(blake2b_state *s, const void *in, uint32_t in_len) {
  for (uint32_t at = 0, taken; at < in_len; at += taken) {
    if (s->pending_len == BLOCK_LEN) {
      compress(s->h, s->pending, s->count += BLOCK_LEN, MORE_FOLLOWS);
      s->pending_len = 0;
    }
    taken = min_u32(BLOCK_LEN - s->pending_len, in_len - at);
    __builtin_memcpy((uint8_t *)s->pending + s->pending_len, (const uint8_t *)in + at, taken);
    s->pending_len += taken;
  }
}

void blake2b_final(blake2b_state *s, uint8_t *out) {
  __builtin_memset((uint8_t *)s->pending + s->pending_len, 0, BLOCK_LEN - s->pending_len);
  compress(s->h, s->pending, s->count + s->pending_len, LAST_BLOCK);
  __builtin_memcpy(out, s->h, s->out_len);
}

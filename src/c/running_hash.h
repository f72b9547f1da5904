// MD5, SHA-256 or SHA-512 of a message that a kernel puts together from pieces. No branch or
// address depends on the message, but for its length.
//
// Before it includes this one, the including file defines:
//
//   word, WORDS    The type and the number of the words of the chaining value.
//   IS_BIG_ENDIAN  Whether the length is written so.
//   HASH(verb)     The name of the hash's function for `start`, `compress` or `write`.
#pragma once

#include "vector.h"

enum { DIGEST_LEN = WORDS * sizeof(word), BLOCK_LEN = 16 * sizeof(word) };
enum { LENGTH_FIELD_LEN = 2 * sizeof(word) };

typedef struct {
  word h[WORDS];
  uint64_t len;
  uint8_t pending[2 * BLOCK_LEN]; // The second block is for the padding.
} running_hash;

INLINE void compress_blocks(word h[WORDS], const uint8_t *blocks, uint32_t len) {
  ROLLED for (uint32_t at = 0; at < len; at += BLOCK_LEN) HASH(compress)(h, blocks + at);
}

// Pads the last `tail_len` bytes of a message in place, and returns their new length.
NOINLINE static uint32_t pad(uint8_t *tail, uint32_t tail_len, uint64_t message_len) {
  uint32_t padded_len = (tail_len + LENGTH_FIELD_LEN + BLOCK_LEN) / BLOCK_LEN * BLOCK_LEN;
  uint64_t bits = 8 * message_len;
  __builtin_memset(tail + tail_len, 0, padded_len - tail_len);
  tail[tail_len] = 0x80;
  STORE(uint64_t, tail + padded_len - 8, IS_BIG_ENDIAN ? __builtin_bswap64(bits) : bits);
  return padded_len;
}

NOINLINE static void start_hash(running_hash *hash) {
  HASH(start)(hash->h);
  hash->len = 0;
}

NOINLINE static void update_hash(running_hash *hash, const void *bytes, uint32_t len) {
  ROLLED for (uint32_t at = 0, taken; at < len; at += taken) {
    uint32_t pending_len = hash->len % BLOCK_LEN;
    taken = min_u32(len - at, BLOCK_LEN - pending_len);
    __builtin_memcpy(hash->pending + pending_len, (const uint8_t *)bytes + at, taken);
    hash->len += taken;
    if (pending_len + taken == BLOCK_LEN) HASH(compress)(hash->h, hash->pending);
  }
}

// Writes the digest, and starts on a new message.
NOINLINE static void finish_hash(running_hash *hash, uint8_t digest[DIGEST_LEN]) {
  compress_blocks(hash->h, hash->pending, pad(hash->pending, hash->len % BLOCK_LEN, hash->len));
  HASH(write)(digest, hash->h);
  start_hash(hash);
}

// PBKDF2 of RFC 8018 as scrypt needs it: with HMAC-SHA-256, and one iteration.
#pragma once

#include "../sha2/compress.h"

typedef uint32_t word;
enum { WORDS = 8, IS_BIG_ENDIAN = 1 };
#define HASH(verb) sha256_##verb
#include "../running_hash.h"

typedef struct {
  uint8_t key[BLOCK_LEN];    // Zeros at first.
  running_hash inner, outer; // Each has its padded key. `inner` also has the salt so far.
} pbkdf2;

static void start_with_key(running_hash *hash, const uint8_t key[BLOCK_LEN], uint8_t mask) {
  uint8_t masked[BLOCK_LEN];
  ROLLED for (int i = 0; i < BLOCK_LEN; i++) masked[i] = key[i] ^ mask;
  start_hash(hash);
  update_hash(hash, masked, BLOCK_LEN);
}

// Keeps the password, and makes the salt empty.
static void pbkdf2_restart(pbkdf2 *s) {
  start_with_key(&s->inner, s->key, 0x36);
  start_with_key(&s->outer, s->key, 0x5c);
}

// Takes a piece that starts `at` bytes into the password. HMAC hashes a key longer than a block.
static void pbkdf2_add_password(pbkdf2 *s, uint32_t password_len, uint32_t at, const uint8_t *bytes,
                                uint32_t bytes_len) {
  int is_long = password_len > BLOCK_LEN;
  if (at == 0) start_hash(&s->inner);
  if (is_long) update_hash(&s->inner, bytes, bytes_len);
  else __builtin_memcpy(s->key + at, bytes, bytes_len);
  if (at + bytes_len < password_len) return;
  if (is_long) finish_hash(&s->inner, s->key);
  pbkdf2_restart(s);
}

INLINE void pbkdf2_add_salt(pbkdf2 *s, const void *bytes, uint32_t bytes_len) {
  update_hash(&s->inner, bytes, bytes_len);
}

// Writes `len` bytes of the output, from byte `at` on, which is a multiple of DIGEST_LEN.
NOINLINE static void pbkdf2_read(const pbkdf2 *s, uint8_t *out, uint32_t at, uint32_t len) {
  ROLLED for (uint32_t done = 0; done < len; done += DIGEST_LEN) {
    uint32_t number = __builtin_bswap32((at + done) / DIGEST_LEN + 1);
    uint8_t digest[DIGEST_LEN];
    running_hash inner = s->inner, outer = s->outer;
    update_hash(&inner, &number, sizeof number);
    finish_hash(&inner, digest);
    update_hash(&outer, digest, DIGEST_LEN);
    finish_hash(&outer, digest);
    __builtin_memcpy(out + done, digest, min_u32(DIGEST_LEN, len - done));
  }
}

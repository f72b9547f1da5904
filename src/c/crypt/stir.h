// What sha-crypt took over from md5-crypt: the start of the first digest, and the eight messages.
#pragma once

// The bits of a message's number.
enum { IS_ODD = 1, HAS_SALT = 2, HAS_TWO_PASSWORDS = 4, MESSAGES = 8 };
#include "chain.h"

INLINE uint32_t message_of(uint32_t link) {
  return (link % 2 ? IS_ODD : 0) | (link % 3 ? HAS_SALT : 0) | (link % 7 ? HAS_TWO_PASSWORDS : 0);
}

// Writes the digest of password, salt and password.
static void compute_alternate(kdf_state *s, uint8_t alternate[DIGEST_LEN]) {
  hash_password(s), hash_salt(s), hash_password(s);
  finish_hash(&s->hash, alternate);
}

// Hashes a digest, repeated to the length of the password.
static void hash_repeated(kdf_state *s, const uint8_t digest[DIGEST_LEN]) {
  ROLLED for (uint32_t at = 0; at < s->password_len; at += DIGEST_LEN) {
    update_hash(&s->hash, digest, min_u32(DIGEST_LEN, s->password_len - at));
  }
}

static void lay_out_messages(kdf_state *s) {
  ROLLED for (uint32_t number = 0; number < MESSAGES; number++) {
    message *m = start_message(s, number);
    if (number & IS_ODD) append(m, s->password, s->password_len);
    else append_gap(m);
    if (number & HAS_SALT) append(m, s->salt, s->salt_len);
    if (number & HAS_TWO_PASSWORDS) append(m, s->password, s->password_len);
    if (number & IS_ODD) append_gap(m);
    else append(m, s->password, s->password_len);
    finish_message(m);
  }
}

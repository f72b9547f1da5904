// The portable hashes of Openwall's phpass, `$P$` and `$H$`.
// No branch or address depends on the password, but for its length.
#include "with_md5.h"

enum { MESSAGES = 1 };
#include "chain.h"

static double prepare(kdf_state *s, UNUSED uint32_t step) {
  hash_salt(s), hash_password(s);
  finish_hash(&s->hash, s->digest);

  message *m = start_message(s, 0);
  append_gap(m);
  append(m, s->password, s->password_len);
  finish_message(m);
  return 1;
}

INLINE uint32_t message_of(UNUSED uint32_t link) { return 0; }

INLINE uint32_t stored_order(uint32_t i) { return i; }

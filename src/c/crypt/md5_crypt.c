// Poul-Henning Kamp's md5-crypt, `$1$`, and Apache's `$apr1$`, which differs only in that prefix.
// No branch or address depends on the password, but for its length.
#include "with_md5.h"

#include "stir.h"

static double prepare(kdf_state *s, UNUSED uint32_t step) {
  uint8_t alternate[DIGEST_LEN];
  compute_alternate(s, alternate);
  hash_password(s);
  if (s->p.is_apache) update_hash(&s->hash, "$apr1$", 6);
  else update_hash(&s->hash, "$1$", 3);
  hash_salt(s);
  hash_repeated(s, alternate);
  ROLLED for (uint32_t bits = s->password_len; bits > 0; bits /= 2) {
    update_hash(&s->hash, bits % 2 ? (const uint8_t *)"\0" : s->password, 1);
  }
  finish_hash(&s->hash, s->digest);
  lay_out_messages(s);
  return 1;
}

INLINE uint32_t stored_order(uint32_t i) {
  static const uint8_t ORDER[] = {12, 6, 0, 13, 7, 1, 14, 8, 2, 15, 9, 3, 5, 10, 4, 11};
  return ORDER[i];
}

// Ulrich Drepper's "Unix crypt using SHA-256 and SHA-512": `$5$` with WORD_BITS as 32, `$6$` as 64.
//
// By design, how often the salt is hashed depends on a byte of the first digest, and so on the
// password. No other branch or address does, but for its length.
#include "../word.h"

#if WORD_BITS == 64
#include "../sha2/compress512.h"
#else
#include "../sha2/compress.h"
#endif

enum { WORDS = 8, IS_BIG_ENDIAN = 1 };
#define HASH(verb) FOR_WORD(sha256_##verb, sha512_##verb)
#include "stir.h"

enum { HASHED_PER_STEP = 65536 }; // In bytes.

static void compute_first_digest(kdf_state *s) {
  uint8_t alternate[DIGEST_LEN];
  compute_alternate(s, alternate);
  hash_password(s), hash_salt(s);
  hash_repeated(s, alternate);
  ROLLED for (uint32_t bits = s->password_len; bits > 0; bits /= 2) {
    if (bits % 2) update_hash(&s->hash, alternate, DIGEST_LEN);
    else hash_password(s);
  }
  finish_hash(&s->hash, s->digest);
}

// Finishes the hash, and overwrites the bytes with its digest, repeated as often as needed.
static void replace_by_digest(kdf_state *s, uint8_t *bytes, uint32_t len) {
  uint8_t digest[DIGEST_LEN];
  finish_hash(&s->hash, digest);
  ROLLED for (uint32_t i = 0; i < len; i++) bytes[i] = digest[i % DIGEST_LEN];
}

// The chain takes digests in place of the password and the salt. The password's is of as many
// copies of it as it has bytes, which may be megabytes, so that takes steps.
static double prepare(kdf_state *s, uint32_t step) {
  if (step == 0) compute_first_digest(s);
  uint32_t copies = s->password_len, copies_per_step = HASHED_PER_STEP / (copies + 1);
  uint32_t first = step * copies_per_step, end = min_u32(first + copies_per_step, copies);
  ROLLED for (uint32_t i = first; i < end; i++) hash_password(s);
  if (end < copies) return (double)end / copies;
  replace_by_digest(s, s->password, s->password_len);

  ROLLED for (uint32_t i = 0; i < 16u + s->digest[0]; i++) hash_salt(s);
  replace_by_digest(s, s->salt, s->salt_len);
  lay_out_messages(s);
  return 1;
}

// The digest is cut in thirds. Each three stored bytes have one of every third, in an order that
// turns from one three to the next, the other way round for each hash. What is left over comes
// last.
INLINE uint32_t stored_order(uint32_t i) {
  uint32_t third_len = DIGEST_LEN / 3, three = i / 3;
  if (three == third_len) return i;
  return three + third_len * ((2 - i % 3 + FOR_WORD(2, 1) * three) % 3);
}

// What sha-crypt, md5-crypt and phpass share: a long chain of hashes, in which each link hashes the
// digest before it together with some fixed text. There are few such messages. Each is laid out and
// padded once, with a gap, so a link only writes the digest into the gap and compresses.
//
// The work area holds the password and then the messages. Round 0 of kdf.h prepares the chain, and
// each later one is a run of links.
//
// The including file defines MESSAGES, their number, and what running_hash.h needs, before it
// includes this one. After it, it defines the three functions that are only declared here.
#pragma once

#include "../kdf.h"
#include "../running_hash.h"

enum { PASSWORD, SALT };
enum { MAX_SALT_LEN = 16 };

// A message has the password twice at most, and this much more for a salt, a digest and padding.
enum { MESSAGE_EXTRA_LEN = 256 };
_Static_assert(MAX_SALT_LEN + DIGEST_LEN + LENGTH_FIELD_LEN + BLOCK_LEN <= MESSAGE_EXTRA_LEN,
               "a padded message outgrew its room");

// As src/ts/algorithms/crypt.ts lists them.
typedef struct {
  uint32_t links, links_per_round, is_apache;
} chain_parameters;

typedef struct {
  uint8_t *bytes, *gap;
  uint32_t len;
} message;

struct kdf_state {
  running_hash hash;
  chain_parameters p;
  uint8_t digest[DIGEST_LEN], salt[MAX_SALT_LEN];
  uint8_t *password;
  uint32_t password_len, salt_len;
  message messages[MESSAGES];
};
_Static_assert(sizeof(kdf_state) <= KDF_STATE_LEN, "the state outgrew its room");

// Does one step of computing the first digest and laying out the messages, as `kdf_work` does.
static double prepare(kdf_state *s, uint32_t step);

// The number of the message that a link hashes.
INLINE uint32_t message_of(uint32_t link);

// Which byte of the last digest the stored string writes as its ith.
INLINE uint32_t stored_order(uint32_t i);

INLINE uint32_t message_room(const kdf_state *s) { return 2 * s->password_len + MESSAGE_EXTRA_LEN; }

INLINE message *start_message(kdf_state *s, uint32_t number) {
  s->messages[number].bytes = s->password + s->password_len + number * message_room(s);
  return &s->messages[number];
}

INLINE void append(message *m, const uint8_t *bytes, uint32_t len) {
  __builtin_memcpy(m->bytes + m->len, bytes, len);
  m->len += len;
}

INLINE void append_gap(message *m) {
  m->gap = m->bytes + m->len;
  m->len += DIGEST_LEN;
}

INLINE void finish_message(message *m) { m->len = pad(m->bytes, m->len, m->len); }

INLINE void hash_password(kdf_state *s) { update_hash(&s->hash, s->password, s->password_len); }
INLINE void hash_salt(kdf_state *s) { update_hash(&s->hash, s->salt, s->salt_len); }

void kdf_init(kdf_state *s, void *work_area, UNUSED uint32_t out_len, const uint32_t *parameters) {
  __builtin_memcpy(&s->p, parameters, sizeof s->p);
  s->password = work_area;
  start_hash(&s->hash);
}

void kdf_absorb(kdf_state *s, uint32_t input, uint32_t input_len, uint32_t at, const uint8_t *bytes,
                uint32_t bytes_len) {
  *(input == PASSWORD ? &s->password_len : &s->salt_len) = input_len;
  __builtin_memcpy((input == PASSWORD ? s->password : s->salt) + at, bytes, bytes_len);
}

NOINLINE static void do_links(kdf_state *s, uint32_t first, uint32_t end) {
  word h[WORDS];
  const message *m = &s->messages[message_of(first)];
  __builtin_memcpy(m->gap, s->digest, DIGEST_LEN);
  ROLLED for (uint32_t link = first; link < end; link++) {
    HASH(start)(h);
    compress_blocks(h, m->bytes, m->len);
    m = &s->messages[message_of(link + 1)];
    HASH(write)(m->gap, h);
  }
  __builtin_memcpy(s->digest, m->gap, DIGEST_LEN);
}

double kdf_work(kdf_state *s, kdf_count round, UNUSED uint32_t lane, UNUSED uint32_t piece,
                kdf_count step, UNUSED uint32_t thread) {
  if (round == 0) return prepare(s, step);
  uint32_t first = ((uint32_t)round - 1) * s->p.links_per_round;
  do_links(s, first, min_u32(first + s->p.links_per_round, s->p.links));
  return 1;
}

double kdf_wipe(kdf_state *s, UNUSED uint32_t lane, UNUSED uint32_t piece, UNUSED kdf_count step,
                UNUSED uint32_t is_abandoned) {
  uint32_t messages_len = s->messages[0].bytes ? MESSAGES * message_room(s) : 0;
  wipe(s->password, s->password_len + messages_len);
  return 1;
}

uint32_t kdf_squeeze(kdf_state *s, uint8_t *out, UNUSED uint32_t capacity) {
  ROLLED for (uint32_t i = 0; i < DIGEST_LEN; i++) out[i] = s->digest[stored_order(i)];
  return DIGEST_LEN;
}

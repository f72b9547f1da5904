// The cipher Blowfish, and the key schedule that bcrypt makes of it.
#pragma once

#include "../kernel.h"
#include "../tables/blowfish.h"

enum { SUBKEYS = 18, BLOWFISH_WORDS = SUBKEYS + 4 * 256 };

typedef union {
  struct {
    uint32_t subkeys[SUBKEYS], boxes[4][256];
  };
  uint32_t words[BLOWFISH_WORDS];
} blowfish;

typedef struct {
  uint32_t left, right;
} halves;

INLINE uint32_t f(const blowfish *c, uint32_t x) {
  return ((c->boxes[0][x >> 24] + c->boxes[1][x >> 16 & 255]) ^ c->boxes[2][x >> 8 & 255]) +
         c->boxes[3][x & 255];
}

// Each round waits for F of the one before. So the subkey is XORed in while F is being computed.
INLINE halves encrypt(const blowfish *c, halves x) {
  uint32_t left = x.left ^ c->subkeys[0], right = x.right;
  UNROLL for (int i = 1; i <= 16; i++) {
    uint32_t keyed = right ^ c->subkeys[i];
    KEEP_ORDER(keyed);
    right = left;
    left = keyed ^ f(c, left);
  }
  return (halves){right ^ c->subkeys[17], left};
}

// XORs the key into the subkeys, then replaces the whole state by a chain of encryptions, each
// under the state so far. The four words of `salt` are XORed into the chain by turns.
NOINLINE static void expand(blowfish *c, const uint32_t key[SUBKEYS], const uint32_t salt[4]) {
  ROLLED for (int i = 0; i < SUBKEYS; i++) c->subkeys[i] ^= key[i];
  halves x = {0, 0};
  ROLLED for (uint32_t i = 0; i < BLOWFISH_WORDS; i += 2) {
    x = encrypt(c, (halves){x.left ^ salt[i % 4], x.right ^ salt[i % 4 + 1]});
    c->words[i] = x.left, c->words[i + 1] = x.right;
  }
}

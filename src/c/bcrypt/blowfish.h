// The cipher Blowfish, and the key schedule that bcrypt makes of it.
//
// All of it is one chain of table look-ups, so its speed is the time from one round's result to the
// next one's. The odd shapes here each take a step out of that chain.
#pragma once

#include "../kernel.h"
#include "../tables/blowfish.h"

enum { SUBKEYS = 18, BOX_WORDS = 256, BLOWFISH_WORDS = SUBKEYS + 4 * BOX_WORDS };

// The subkeys, then the four S-boxes. Aligned so that a place in a box can be XORed into its
// address.
typedef struct {
  _Alignas(4 * BOX_WORDS) uint32_t words[BLOWFISH_WORDS];
} blowfish;

typedef struct {
  uint32_t left, right;
} halves;

// The address of word `i` of the state.
INLINE uintptr_t address_of(const blowfish *c, uint32_t i) {
  OPAQUE(i);
  return (uintptr_t)(c->words + i);
}

// Word i of a box, given `address_of` i. The load adds the distance to the box at no cost.
INLINE uint64_t look_up(int box, uintptr_t address) {
  KEEP_ORDER(address);
  return ((const uint32_t *)address)[SUBKEYS + BOX_WORDS * box];
}

// Blowfish's F of `late ^ early`, of which `early` is known a round sooner.
INLINE uint32_t f(const blowfish *c, uint32_t late, uint32_t early) {
  // The second byte takes the most steps to reach, so it does not wait for the XOR.
  uintptr_t early_address = (uintptr_t)c | 4 * (early >> 16 & 255);
  OPAQUE(early_address);
  uint32_t x = late ^ early;
  KEEP_ORDER(x);
  uint32_t late_byte = late & 0xff0000; // Masks come before shifts, so that not all shift at once.
  OPAQUE(late_byte);
  uint32_t second = look_up(1, early_address ^ late_byte >> 14);
  KEEP_ORDER(second);
  uint32_t first = look_up(0, address_of(c, x >> 24));
  KEEP_ORDER(first);

  uint32_t low = x & 0xffff;
  OPAQUE(low);
  uint64_t third = look_up(2, address_of(c, low >> 8));
  KEEP_ORDER(third);
  uint32_t fourth = look_up(3, address_of(c, x & 255));
  KEEP_ORDER(fourth);

  uint64_t sum = first + second; // V8 would load `third` twice for an XOR of 32 bits.
  OPAQUE(sum);
  sum ^= third;
  OPAQUE(sum);
  return (uint32_t)sum + fourth;
}

// The half that goes into F is kept as `late ^ early`.
INLINE halves encrypt(const blowfish *c, halves x) {
  uint32_t late = x.left, early = c->words[0], other = x.right;
  UNROLL for (int i = 1; i <= 16; i++) {
    uint32_t half = late ^ early;
    late = f(c, late, early);
    early = other ^ c->words[i];
    KEEP_ORDER(early);
    other = half;
  }
  return (halves){other ^ c->words[17], late ^ early};
}

// XORs the key into the subkeys, then replaces `len` words of the state by a chain of encryptions,
// each under the state so far. If there is a `salt`, its two halves are XORed into the chain by
// turns.
INLINE void expand_with_salt(blowfish *c, const uint32_t key[SUBKEYS], const uint32_t *salt,
                             uint32_t len) {
  ROLLED for (int i = 0; i < SUBKEYS; i++) c->words[i] ^= key[i];
  halves x = {0, 0};
  ROLLED for (uint32_t i = 0; i < len; i += 2) {
    if (salt) x.left ^= salt[i % 4], x.right ^= salt[i % 4 + 1];
    x = encrypt(c, x);
    c->words[i] = x.left, c->words[i + 1] = x.right;
  }
}

NOINLINE static void expand(blowfish *c, const uint32_t key[SUBKEYS], uint32_t len) {
  expand_with_salt(c, key, NULL, len);
}

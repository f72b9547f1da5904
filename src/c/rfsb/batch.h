// Batch verification of claims F(m) = y. F is linear in the entries that its input selects, so the
// sum of F over a set of claims depends only on how often each byte occurs at each place. Each
// claim brings a secret random mask, whose 128 bits put it in or out of 128 sets. A false claim
// leaves all 128 sums right with probability 2^-128, whatever the other claims are.
#pragma once

#include "compress.h"

typedef struct {
  uint8_t bytes[INPUT_LEN + OUTPUT_LEN]; // m, then y.
  uint8_t mask[16];
} claim;

// For each byte value and place, the sets in which it occurs an odd number of times.
// Too large for the stack, like the two below; `batch_holds` leaves all three zero.
static u64x2 occurrences[256][INPUT_LEN + OUTPUT_LEN];

// For each bit of F(m) + y, the sets in whose sum it is 1.
static u64x2 differences[8 * OUTPUT_LEN];
static u64x2 at_place[INPUT_LEN];

NOINLINE static void count_claim(const claim *c) {
  u64x2 mask = LOAD(u64x2, c->mask);
  for (uint32_t place = 0; place < sizeof c->bytes; place++)
    occurrences[c->bytes[place]][place] ^= mask;
}

// Adds what one bit of the entries, and the same bit of the outputs, contribute.
NOINLINE static void add_bit(uint32_t bit) {
  for (uint32_t value = 0; value < 256; value++) {
    if (value >> bit % 8 & 1) differences[bit] ^= occurrences[value][INPUT_LEN + bit / 8];
    if (!(ENTRIES[8 * value + bit / 64] >> bit % 64 & 1)) continue;
    for (uint32_t i = 0; i < INPUT_LEN; i++) at_place[i] ^= occurrences[value][i];
  }
  ROLLED for (uint32_t i = 0; i < INPUT_LEN; i++) {
    differences[(bit + rotation_at(i)) % BITS] ^= at_place[i];
  }
  wipe(at_place, sizeof at_place);
}

static int batch_holds(void) {
  // Up to 512, since an output with one of its top three bits set is false too.
  ROLLED for (uint32_t bit = 0; bit < 8 * OUTPUT_LEN; bit++) add_bit(bit);
  u64x2 any = {0};
  ROLLED for (uint32_t bit = 0; bit < 8 * OUTPUT_LEN; bit++) any |= differences[bit];
  wipe(differences, sizeof differences);
  wipe(occurrences, sizeof occurrences);
  return (any[0] | any[1]) == 0;
}

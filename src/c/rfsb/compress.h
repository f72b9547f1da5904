// The compression function of RFSB-509 (Bernstein, Lange, Peters and Schwabe, 2011):
//
//   F(m) = the sum over i = 0..111 of c[m_i] x^(128 (111 - i)), modulo x^509 - 1
//
// Polynomials are little-endian, and adding is XOR.
#pragma once

#include "../tables/rfsb.h"
#include "../vector.h"

enum { BITS = 509, INPUT_LEN = 112, OUTPUT_LEN = 64 };

// The power of x by which the entry for input byte i is multiplied.
INLINE uint32_t rotation_at(uint32_t i) { return 128 * (INPUT_LEN - 1 - i) % BITS; }

// The plain form: entries are added, each shifted into place, and the sum is reduced at the end.
typedef struct {
  uint64_t words[17];
} unreduced;

static void add_entry(unreduced *sum, const uint64_t entry[8], uint32_t i) {
  uint64_t *to = sum->words + rotation_at(i) / 64;
  uint32_t shift = rotation_at(i) % 64;
  UNROLL for (int k = 0; k < 8; k++) {
    to[k] ^= entry[k] << shift;
    to[k + 1] ^= entry[k] >> 1 >> (63 - shift);
  }
}

// Folds the bits from 509 on onto bit 0.
INLINE void reduce(uint8_t out[OUTPUT_LEN], const unreduced *sum) {
  UNROLL for (int k = 0; k < 8; k++) {
    uint64_t low = k < 7 ? sum->words[k] : sum->words[7] << 3 >> 3;
    STORE(uint64_t, out + 8 * k, low ^ (sum->words[7 + k] >> 61 | sum->words[8 + k] << 3));
  }
}

// Reads the whole table for each byte, so that no address or branch depends on the input.
NOINLINE static void compress_in_constant_time(uint8_t out[OUTPUT_LEN],
                                               const uint8_t in[INPUT_LEN]) {
  unreduced sum = {0};
  ROLLED for (uint32_t i = 0; i < INPUT_LEN; i++) {
    u64x2 entry[4] = {0};
    ROLLED for (uint32_t value = 0; value < 256; value++) {
      uint64_t is_wanted = ((uint64_t)(value ^ in[i]) - 1) >> 63;
      OPAQUE(is_wanted); // Or Clang could see a condition in it, and branch.
      UNROLL for (int k = 0; k < 4; k++) {
        entry[k] |= LOAD(u64x2, ENTRIES + 8 * value + 2 * k) & -is_wanted;
      }
    }
    uint64_t words[8];
    __builtin_memcpy(words, entry, sizeof words);
    add_entry(&sum, words, i);
  }
  reduce(out, &sum);
}

// Multiplies by x^bits, for bits below 64. The fifth limb takes what overflows the other four.
INLINE void shift_limbs(u64x2 limbs[5], int bits) {
  UNROLL for (int k = 4; k >= 0; k--) {
    u64x2 x = limbs[k], below = k > 0 ? limbs[k - 1] : (u64x2){0};
#ifdef __wasm_simd128__
    if (bits == 24) {
      limbs[k] = in_order((u64x2)wasm_i8x16_shuffle(below, x, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                                    22, 23, 24, 25, 26, 27, 28));
      continue;
    }
#endif
    limbs[k] = in_order(x << bits | __builtin_shufflevector(below, x, 1, 2) >> (64 - bits));
  }
}

// The fast form, whose addresses depend on the input. In limbs of 128 bits, multiplying by x^128
// only renames. As x^512 is x^3, group n of four limbs belongs 3n bits up: Horner's rule takes the
// groups that are 8 apart by whole bytes, and then the 8 sums of those by 3 bits.
NOINLINE static void compress(uint8_t out[OUTPUT_LEN], const uint8_t in[INPUT_LEN]) {
  const volatile uint8_t *bytes = in;
  u64x2 total[5] = {0};

  UNROLL for (int residue = 7; residue >= 0; residue--) {
    u64x2 sum[5] = {0};
    UNROLL for (int group = residue + 24; group >= 0; group -= 8) {
      if (4 * group - 3 >= INPUT_LEN) continue;
      if (4 * (group + 8) - 3 < INPUT_LEN) shift_limbs(sum, 24);

      // The entries that start at these limbs reach into the group.
      UNROLL for (int start = 4 * group + 3; start >= 4 * group - 3; start--) {
        if (start < 0 || start >= INPUT_LEN) continue;
        const uint8_t *entry = (const uint8_t *)ENTRIES + OUTPUT_LEN * bytes[INPUT_LEN - 1 - start];
        UNROLL for (int k = 0; k < 4; k++) {
          int quarter = 4 * group + k - start;
          if (quarter >= 0 && quarter < 4)
            sum[k] = in_order(sum[k] ^ LOAD(u64x2, entry + 16 * quarter));
        }
      }
    }
    if (residue < 7) shift_limbs(total, 3);
    UNROLL for (int k = 0; k < 5; k++) total[k] = in_order(total[k] ^ sum[k]);
  }

  total[0] ^= __builtin_shufflevector(total[3], total[4], 1, 2) >> 61 | total[4] << 3;
  total[3] &= (u64x2){UINT64_MAX, UINT64_MAX >> 3};
  UNROLL for (int k = 0; k < 4; k++) STORE(u64x2, out + 16 * k, total[k]);
}

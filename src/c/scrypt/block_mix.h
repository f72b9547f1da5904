// Salsa20/8 and scryptBlockMix: sections 3 and 4 of RFC 7914.
//
// The code is scalar on purpose. In vectors Salsa20/8 is one chain of 128 dependent steps, and
// takes twice as long on processors whose vector steps take two cycles, such as Zen 5.
#pragma once

#include "../vector.h"

// Words are read and written in pairs, since V8 on ARM takes six instructions for a store to a
// shared memory.
typedef union {
  uint32_t words[16];
  uint64_t pairs[8];
} block;

// Two quarter-rounds, step by step: of the columns `first` and `first + 1`, or of those rows. With
// all four at once, more of the words would leave x86's registers.
INLINE void quarter_rounds(uint32_t x[16], int on_rows, int first) {
  static const int ROTATIONS[4] = {7, 9, 13, 18};
#define WORD(k)                                                                                    \
  x[on_rows ? 4 * q + (q + (k)) % 4 : 4 * ((q + (k)) % 4) + q] // From the diagonal on.
  UNROLL for (int step = 0; step < 4; step++) {
    UNROLL for (int q = first; q < first + 2; q++) {
      WORD(step + 1) ^= rotate_left(WORD(step) + WORD(step + 3), ROTATIONS[step]);
      KEEP_ORDER(WORD(step + 1));
    }
  }
#undef WORD
}

// Salsa20/8 without its final addition. Each round begins with the half that the last one ended
// with.
INLINE void salsa_rounds(uint32_t x[16]) {
  UNROLL for (int round = 0; round < 8; round += 2) {
    quarter_rounds(x, 0, 0), quarter_rounds(x, 0, 2);
    quarter_rounds(x, 1, 2), quarter_rounds(x, 1, 0);
  }
}

// XORs the block `x` into `t`, and `v` too if `has_v`.
INLINE void add_input(uint32_t t[16], const volatile block *x, const volatile block *v, int has_v) {
  OPAQUE(x); // With an opaque base, the offsets from it fold into the loads.
  if (has_v) OPAQUE(v);
  UNROLL for (int k = 0; k < 16; k += 2) {
    uint64_t pair = opaque(has_v ? x->pairs[k / 2] ^ v->pairs[k / 2] : x->pairs[k / 2]);
    t[k] ^= (uint32_t)pair, t[k + 1] ^= pair >> 32;
    KEEP_ORDER(t[k]);
    KEEP_ORDER(t[k + 1]);
  }
}

// Replaces `t` by its Salsa20/8, and writes that to `out` too.
INLINE void salsa(uint32_t t[16], volatile block *out) {
  uint32_t input[16];
  UNROLL for (int k = 0; k < 16; k++) input[k] = t[k];
  salsa_rounds(t);
  OPAQUE(out);
  UNROLL for (int k = 0; k < 16; k += 2) {
    t[k] = in_order(t[k] + input[k]), t[k + 1] = in_order(t[k + 1] + input[k + 1]);
    out->pairs[k / 2] = t[k] | (uint64_t)t[k + 1] << 32;
  }
}

// Writes part of scryptBlockMix(x), or of scryptBlockMix(x ^ v) if `has_v`: what comes of the pairs
// of blocks from `first` up to `end`. The pairs before them must have been done.
INLINE void block_mix(block *out, const block *x, const block *v, int has_v, uint32_t r,
                      uint32_t first, uint32_t end) {
  uint32_t t[16] = {0};
  if (first == 0) add_input(t, x + 2 * r - 1, v + 2 * r - 1, has_v);
  else add_input(t, out + r + first - 1, v, 0);

  ROLLED for (uint32_t i = 2 * first; i < 2 * end; i++) {
    add_input(t, x + i, v + i, has_v);
    salsa(t, out + i / 2 + i % 2 * r);
  }
}

NOINLINE static void mix(block *out, const block *x, uint32_t r, uint32_t first, uint32_t end) {
  block_mix(out, x, x, 0, r, first, end);
}

enum { PREFETCHED_BLOCKS = 32 };

// `v` is seldom in a cache. Reading a word of each block first overlaps the waits for them.
NOINLINE static void mix_with(block *out, const block *x, const block *v, uint32_t r,
                              uint32_t first, uint32_t end) {
  ROLLED for (uint32_t i = 2 * first; i < min_u32(2 * end, PREFETCHED_BLOCKS); i++) {
    (void)*(const volatile uint32_t *)v[i].words;
  }
  block_mix(out, x, v, 1, r, first, end);
}

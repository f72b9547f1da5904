// The compression function G of RFC 9106 section 3.5. No branch or address depends on the blocks.
//
// G comes in two halves, rows and columns, because the first columns already give word 0 of the
// result, and with it the next reference block.
#pragma once

#include "arithmetic.h"

typedef union {
  _Alignas(64) u64x2 pairs[64]; // 8 by 8: the specification's "registers".
  uint64_t words[128];
} block;

// Volatile, so that each access happens where it is written and few values are live at once.
typedef volatile u64x2 *pairs;

#define EACH_PERMUTATION(p) UNROLL for (int p = 0; p < PERMUTATIONS_AT_ONCE; p++)

// Two pairs of a block that hold a quad.
typedef struct {
  pairs low, high;
} place;

// Rows b and d of P's matrix stay in registers; a and c stay in memory. With all four in registers
// V8 spills to its own stack, which is not 16-byte aligned: where a slot straddles a page, the
// hash takes up to 1.8 times as long.
typedef struct {
  quad b, d;
} registers;

// Quad `row` of the matrix whose pairs are `stride` apart.
INLINE place row_of(pairs matrix, int stride, int row) {
  return (place){matrix + 2 * row * stride, matrix + (2 * row + 1) * stride};
}

INLINE quad load(place at) { return (quad){*at.low, *at.high}; }

INLINE void store(place at, quad x, int with_xor) {
  *at.low = with_xor ? *at.low ^ x.low : x.low;
  *at.high = with_xor ? *at.high ^ x.high : x.high;
}

// P of section 3.6 on neighbouring matrices of `q`, `gap` pairs apart. The result replaces the
// input, or with `into_out` is XORed into the same places of `out`.
INLINE void permute(pairs q, int gap, int stride, registers r[], pairs out, int into_out) {
  static const int ROTATIONS[4] = {32, 24, 16, 63};

  UNROLL for (int diagonal = 0; diagonal < 2; diagonal++) {
    UNROLL for (int step = 0; step < 4; step++) EACH_PERMUTATION(p) {
      int on_c = step % 2, is_result = into_out && diagonal && step >= 2;
      place from = row_of(q + p * gap, stride, 2 * on_c);
      place to = row_of((is_result ? out : q) + p * gap, stride, 2 * on_c);
      if (on_c && diagonal) from = (place){from.high, from.low}, to = (place){to.high, to.low};

      quad *addend = on_c ? &r[p].d : &r[p].b, *rotated = on_c ? &r[p].b : &r[p].d;
      quad sum = multiply_add(load(from), *addend);
      store(to, sum, is_result);
      *rotated = xor_rotate(*rotated, sum, ROTATIONS[step]);
    }
    // Diagonals become columns, and back. Row c turns by two places, which is the swap above.
    EACH_PERMUTATION(p) {
      r[p] = diagonal ? (registers){TURN_QUAD(r[p].b, 3), TURN_QUAD(r[p].d, 1)}
                      : (registers){TURN_QUAD(r[p].b, 1), TURN_QUAD(r[p].d, 3)};
    }
  }
  EACH_PERMUTATION(p) {
    store(row_of((into_out ? out : q) + p * gap, stride, 1), r[p].b, into_out);
    store(row_of((into_out ? out : q) + p * gap, stride, 3), r[p].d, into_out);
  }
}

// With an opaque base, the offsets from it fold into the loads and stores.
INLINE pairs pairs_from(const block *b, int first) {
  pairs base = (pairs)b->pairs + first;
  OPAQUE(base);
  return base;
}

// R = X ^ Y for the next rows: a copy goes to `out`, and another is laid out for `permute`.
INLINE void load_rows(pairs q, registers r[], pairs out, pairs x, pairs y, int keep_old) {
  EACH_PERMUTATION(p) UNROLL for (int row = 0; row < 4; row++) {
    quad from_x = load(row_of(x + 8 * p, 1, row)), from_y = load(row_of(y + 8 * p, 1, row));
    quad sum = {from_x.low ^ from_y.low, from_x.high ^ from_y.high};
    store(row_of(out + 8 * p, 1, row), sum, keep_old);
    if (row == 1) r[p].b = sum;
    else if (row == 3) r[p].d = sum;
    else store(row_of(q + 8 * p, 1, row), sum, 0);
  }
}

// Sets `out` to R, or with `keep_old` XORs R into it, and `q` to R with its rows permuted.
// `out` may be `x` or `y`.
NOINLINE static void compress_rows(block *q, block *out, const block *x, const block *y,
                                   int keep_old) {
  ROLLED for (int at = 0; at < 64; at += 8 * PERMUTATIONS_AT_ONCE) {
    registers r[PERMUTATIONS_AT_ONCE];
    pairs rows = pairs_from(q, at), to = pairs_from(out, at);
    pairs from_x = pairs_from(x, at), from_y = pairs_from(y, at);
    if (keep_old) load_rows(rows, r, to, from_x, from_y, 1);
    else load_rows(rows, r, to, from_x, from_y, 0);
    permute(rows, 8, 1, r, to, 0);
  }
}

// Permutes the columns of `q` from `first` up to `end`, and XORs them into `out`.
NOINLINE static void compress_columns(block *q, block *out, int first, int end) {
  ROLLED for (int at = first; at < end; at += PERMUTATIONS_AT_ONCE) {
    registers r[PERMUTATIONS_AT_ONCE];
    pairs columns = pairs_from(q, at);
    EACH_PERMUTATION(p) {
      r[p] = (registers){load(row_of(columns + p, 8, 1)), load(row_of(columns + p, 8, 3))};
    }
    permute(columns, 1, 8, r, pairs_from(out, at), 1);
  }
}

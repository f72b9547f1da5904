// The compression function G for V8's revectorizer, which vector.h describes. Read
// compress_vectors.h first: here two of its turns of P run at once, one in each half of a u64x4.
// No branch or address depends on the blocks.
//
// Only stores side by side are fused, but a u64x4 may be loaded from any two places. So the rows
// and the columns each gather their input from where the step before has left it. Vector i of row
// pair k and column pair j, which is 16k + 4j + i in compress_vectors.h, lies at:
//
//   in a block, and in R    16k + 8(j / 2) + 2i + j % 2     column pairs side by side
//   in Q                    32(k / 2) + 8j + 2i + k % 2     row pairs side by side
#pragma once

#include "vector_access.h"

// GB of section 3.6 rotates by these, in its four steps.
static const int ROTATIONS[4] = {32, 24, 16, 63};

// Where a word of the RFC's order lies in a block.
NOINLINE static uint32_t place_of(uint32_t word) {
  uint32_t lane = word / 16 % 2, j = word % 16 / 4, i = word % 4 ^ 2 * lane;
  return word / 32 * 32 + (j / 2 * 8 + 2 * i + j % 2) * 2 + lane;
}

INLINE u64x4 gather(vectors low, int distance) {
  u64x2 low_half = low[0], high_half = low[distance];
  return in_order(JOIN(low_half, high_half));
}

INLINE u64x4 load(vectors from) { return gather(from, 1); }

// With the low half first, V8 would store that half twice.
INLINE void store(vectors to, u64x4 x) {
  x = in_order(x);
  to[1] = HIGH_HALF(x);
  to[0] = LOW_HALF(x);
}

// The low 32 bits of each word.
INLINE v128_t truncate(u64x4 x) {
  return (v128_t)in_order((u64x2)wasm_i32x4_shuffle(LOW_HALF(x), HIGH_HALF(x), 0, 2, 4, 6));
}

// a + b + 2 * x * y. Without `in_order`, Clang would give each half an order of its own.
INLINE u64x4 multiply_add(u64x4 a, u64x4 b, v128_t x, v128_t y) {
  u64x4 product = in_order(
      JOIN((u64x2)wasm_u64x2_extmul_low_u32x4(x, y), (u64x2)wasm_u64x2_extmul_high_u32x4(x, y)));
  return in_order(in_order(in_order(a + b) + product) + product);
}

INLINE u64x4 cross_both(int row, int i, u64x4 x) {
  return in_order(JOIN(cross(row, i, LOW_HALF(x)), cross(row, i, HIGH_HALF(x))));
}

// Two turns of P. Each place of its 4x4 matrix changes four times. In between, rows 1 and 3 are in
// registers, and rows 0 and 2 in `spare`.
typedef struct {
  int on_columns;
  vectors from, to, spare, r, old;
  u64x4 registers[4][4];
} turns;

// Each change has a place of its own. Of several stores to one address, V8 fuses only the last.
INLINE vectors spare_for(const turns *t, int row, int i, int changes) {
  return t->spare + 16 * changes + 4 * row + 2 * i;
}

// The value of a place after so many changes. On the columns, it crosses after the second.
INLINE u64x4 get(const turns *t, int row, int i, int changes) {
  if (changes == 0) {
    vectors low = t->from + row / 2 * (t->on_columns ? 32 : 8) + 2 * i + row % 2;
    return gather(low, t->on_columns ? 8 : 16);
  }
  u64x4 x = row % 2 ? t->registers[row][i] : load(spare_for(t, row, i, changes));
  return t->on_columns && changes == 2 ? cross_both(row, i, x) : x;
}

// The last change on the rows gives Q. That on the columns gives Z, and G = Z ^ R.
INLINE void set(turns *t, int row, int i, int changes, u64x4 x) {
  t->registers[row][i] = x;
  if (changes < 4) {
    if (row % 2 == 0) store(spare_for(t, row, i, changes), x);
  } else if (t->on_columns) {
    u64x4 g = in_order(cross_both(row, i, x) ^ load(t->r + 16 * row + 2 * i));
    store(t->to + 16 * row + 2 * i, g ^ load(t->old + 16 * row + 2 * i));
  } else {
    store(t->to + 8 * row + 2 * i, x);
  }
}

// P of section 3.6. Four GB go step by step: straight down the matrix, and then with a slant.
INLINE void permute(turns *t) {
#define COLUMN(row) (g + slant * (row)) % 4 // Where GB number `g` meets a row.
#define PLACE(row) row, COLUMN(row)
#define REGISTER(row) t->registers[row][COLUMN(row)]
  EACH(slant, 2)
    EACH(step, 4)
      EACH(g, 4) {
        int row = step % 2 * 2, changes = 2 * slant + step / 2;
        u64x4 sum = get(t, PLACE(row), changes), factor = sum;
        if (step == 0) REGISTER(1) = get(t, PLACE(1), changes);
        // A second load costs less than taking the high half out of a register.
        if (changes > 0 && !(t->on_columns && changes == 2 && row == 2))
          factor = JOIN(LOW_HALF(sum), spare_for(t, PLACE(row), changes)[1]);
        sum = multiply_add(sum, REGISTER(row + 1), truncate(factor), truncate(REGISTER(row + 1)));
        set(t, PLACE(row), changes + 1, sum);
        if (step == 0) REGISTER(3) = get(t, PLACE(3), changes);
        u64x4 mixed = rotate_right(in_order(REGISTER(3 - row) ^ sum), ROTATIONS[step]);
        set(t, PLACE(3 - row), changes + 1, in_order(mixed));
      }
}

// Sets `out` to G(x, y) ^ old. `out` may be any of the three.
NOINLINE static void compress(block *out, const block *x, const block *y, const block *old) {
  block scratch[3], *r = scratch, *q = scratch + 1, *spare = scratch + 2;
  vectors to_r = vectors_from(r, 0), from_x = vectors_from(x, 0), from_y = vectors_from(y, 0);
  prefetch(old);
  EACH(i, 32) {
    u64x4 first = load(from_x + 2 * i);
    store(to_r + 2 * i, first ^ load(from_y + 2 * i));
  }
  ROLLED for (int i = 0; i < 2; i++) {
    permute(&(turns){0, vectors_from(r, 32 * i), vectors_from(q, 32 * i),
                     .spare = vectors_from(spare, 0)});
  }
  ROLLED for (int i = 0; i < 2; i++) {
    permute(&(turns){1, vectors_from(q, 16 * i), vectors_from(out, 8 * i), vectors_from(spare, 0),
                     vectors_from(r, 8 * i), .old = vectors_from(old, 8 * i)});
  }
}

// P for ARM: two turns at a time. A vector step takes two cycles there, so one turn's four chains
// of steps would leave a wide core half idle.
#pragma once

#include "turn.h"

// The second turn runs LAG of its eight steps behind the first. A vector is loaded just before its
// first use and stored just after its last, so the 32 registers hold most of what is live.
enum { TURNS_AT_ONCE = 2, STEPS = 8, LAG = 3 };

// Where GB number `g` meets a row: straight down the matrix, or with `slant` along a diagonal.
#define COLUMN(row) ((g + slant * (row)) % 4)
#define VECTOR(row) t->registers[row][COLUMN(row)]
#define EACH_IN_GROUP(g) UNROLL for (int g = group; g < 4; g += 2)

// Readies GB's vector of a row. R = X ^ Y goes into P.
INLINE void enter(turn *t, int slant, int row, int g) {
  if (slant && t->on_columns) VECTOR(row) = cross(row, COLUMN(row), VECTOR(row));
  if (slant) return;
  VECTOR(row) = t->on_columns ? IN(q, row, g) : in_order(IN(x, row, g) ^ IN(y, row, g));
}

// Stores a vector that P is done with. G = Z ^ R, for which X and Y are read again: V8 takes six
// instructions on ARM for a store to a shared memory.
INLINE void leave(turn *t, int slant, int row, int g) {
  int i = COLUMN(row);
  if (!t->on_columns) IN(q, row, i) = VECTOR(row);
  else
    IN(out, row, i) = cross(row, i, VECTOR(row)) ^ IN(x, row, i) ^ IN(y, row, i) ^ IN(old, row, i);
}

// ARM shifts and adds in one instruction.
INLINE u64x2 rotate_by_63(u64x2 x) { return in_order(twice(x)) + (x >> 63); }

// One of the four steps of GB in section 3.6, for the GB numbered `group` and `group + 2`.
INLINE void mix(turn *t, int slant, int step, int group) {
  int row = step % 2 * 2;
  if (step < 2)
    EACH_IN_GROUP(g) enter(t, slant, row, g);
  if (step == 0)
    EACH_IN_GROUP(g) enter(t, slant, 1, g);
  u64x2 sum[GROUP], addend[GROUP];
  EACH_IN_GROUP(g) sum[g / 2] = VECTOR(row), addend[g / 2] = VECTOR(row + 1);
  multiply_add(sum, addend);
  if (step == 0)
    EACH_IN_GROUP(g) enter(t, slant, 3, g);
  EACH_IN_GROUP(g) {
    VECTOR(row) = sum[g / 2];
    u64x2 mixed = VECTOR(3 - row) ^ VECTOR(row);
    VECTOR(3 - row) = in_order(step < 3 ? rotate(t, mixed, step) : rotate_by_63(mixed));
  }
  if (slant && step == 2)
    EACH_IN_GROUP(g) leave(t, slant, 0, g);
  if (slant && step == 3)
    EACH_IN_GROUP(g)
      EACH(i, 3) leave(t, slant, 3 - i, g);
}

INLINE void take_step(turn *t, int step) {
  if (step >= 0 && step < STEPS)
    EACH(group, 2) mix(t, step / 4, step % 4, group);
}

// Takes this turn and the next.
INLINE void permute(turn *first) {
  turn second = *first;
  int stride = stride_of(first->on_columns);
  second.out += stride, second.x += stride, second.y += stride;
  second.old += stride, second.q += stride;
  EACH(step, STEPS + LAG) take_step(first, step), take_step(&second, step - LAG);
}

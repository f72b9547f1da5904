// P for x86, whose engines have 16 vector registers: one turn at a time.
#pragma once

#include "turn.h"

enum { TURNS_AT_ONCE = 1 };

// Rows 0 and 2 of P's 4x4 matrix stay in `q`. With all four in registers V8 spills to its own
// stack, which is not 16-byte aligned: where a slot straddles a page, the hash takes up to 1.8
// times as long.
#define IS_IN_REGISTERS(row) ((row) % 2)
#define EACH_REGISTER(row, i)                                                                      \
  EACH(row, 4)                                                                                     \
    EACH(i, 4)                                                                                     \
      if (IS_IN_REGISTERS(row))

// R = X ^ Y goes into P, and R ^ old waits in `out`.
INLINE u64x2 begin(const turn *t, int row, int i) {
  u64x2 r = IN(x, row, i) ^ IN(y, row, i);
  IN(out, row, i) = IN(old, row, i) ^ r;
  return r;
}

// G = Z ^ R.
INLINE void finish(const turn *t, int row, int i, u64x2 crossed_z) {
  u64x2 z = cross(row, i, crossed_z);
  IN(out, row, i) ^= z;
}

// Half of P in section 3.6: four GB straight down the matrix, or with `slant` along its diagonals.
// They go step by step, so that each runs in the others' gaps. A row in memory also begins, crosses
// and finishes here, which saves a load and a store each time.
INLINE void mix(turn *t, int slant) {
#define EACH_IN_GROUP(i, g) UNROLL for (int i = 0, g = group; i < GROUP; i++, g += 2)
#define COLUMN(row) (g + slant * (row)) % 4 // Where GB number `g` meets a row.
  int is_first = !t->on_columns && !slant, is_last = t->on_columns && slant;
  EACH(step, 4)
    EACH(group, 4 / GROUP) {
      int row = step % 2 * 2;
      u64x2 sum[GROUP], addend[GROUP];
      EACH_IN_GROUP(i, g) {
        if (IS_IN_REGISTERS(row)) sum[i] = t->registers[row][COLUMN(row)];
        else if (is_first && step < 2) sum[i] = begin(t, row, g);
        else if (is_last && step < 2) sum[i] = cross(row, COLUMN(row), IN(q, row, COLUMN(row)));
        else sum[i] = IN(q, row, COLUMN(row));
        addend[i] = t->registers[row + 1][COLUMN(row + 1)];
      }
      multiply_add(sum, addend);
      EACH_IN_GROUP(i, g) {
        if (IS_IN_REGISTERS(row)) t->registers[row][COLUMN(row)] = sum[i];
        else if (is_last && step >= 2) finish(t, row, COLUMN(row), sum[i]);
        else IN(q, row, COLUMN(row)) = sum[i];
      }
      EACH_IN_GROUP(i, g) {
        u64x2 *mixed = &t->registers[3 - row][COLUMN(3 - row)];
        *mixed = in_order(rotate(t, *mixed ^ sum[i], step));
      }
    }
}

INLINE void permute(turn *t) {
  if (t->on_columns) {
    EACH_REGISTER(row, i) t->registers[row][i] = IN(q, row, i);
  } else {
    EACH_REGISTER(row, i) t->registers[row][i] = begin(t, row, i);
  }
  mix(t, 0);
  if (t->on_columns) {
    EACH_REGISTER(row, i) t->registers[row][i] = cross(row, i, t->registers[row][i]);
  }
  mix(t, 1);
  if (t->on_columns) {
    EACH_REGISTER(row, i) finish(t, row, i, t->registers[row][i]);
  } else {
    EACH_REGISTER(row, i) IN(q, row, i) = t->registers[row][i];
  }
}

// The round that BLAKE and BLAKE2 share, with each row of the 4x4 matrix in vectors.
#pragma once

#include "../tables/blake.h"
#include "../word.h"

// The message word for the first or second half of the round's G number `g`.
INLINE int message_index(int round, int g, int half) {
  return SIGMA[round % 10] >> (60 - 4 * (2 * g + half)) & 15;
}

// A round has four steps: the halves of G on the columns, then on the diagonals.
INLINE int row_message_index(int round, int step, int i) {
  int slant = step / 2;
  return message_index(round, 4 * slant + (i + 3 * slant) % 4, step % 2);
}

INLINE row message_row(const void *block, int round, int step) {
  const volatile word *m = block; // Or all sixteen words would be loaded first, and spilled.
  row x = {0};
  UNROLL for (int i = 0; i < 4; i++) x[i] = m[row_message_index(round, step, i)];
  return x;
}

typedef struct {
  row a, b, c, d;
} matrix;

INLINE void mix_rows(matrix *v, row x, int step, const int rotations[4]) {
  v->a = in_order(v->a + x) + v->b; // The message is added first, while b is still being computed.
  v->d = rotate_right(v->d ^ v->a, rotations[step % 2 * 2]);
  v->c += v->d;
  v->b = in_order(rotate_right(v->b ^ v->c, rotations[step % 2 * 2 + 1]));

  // Diagonals become columns, and back. Row b is ready last, so it is the one that stays.
  if (step == 1) *v = (matrix){TURN(v->a, 3), v->b, TURN(v->c, 1), TURN(v->d, 2)};
  if (step == 3) *v = (matrix){TURN(v->a, 1), v->b, TURN(v->c, 3), TURN(v->d, 2)};
}

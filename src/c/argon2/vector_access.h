// What compress_vectors.h and compress_wide.h share.
#pragma once

#include "block.h"

// Volatile, so that each access happens where it is written and few values are live at once.
typedef volatile u64x2 *vectors;

// With an opaque base, the offsets from it fold into the loads and stores.
INLINE vectors vectors_from(const void *start, int first) {
  vectors base = (vectors)start + first;
  OPAQUE(base);
  return base;
}

// On the block's columns, a diagonal crosses to the other lane after every second place.
INLINE u64x2 cross(int row, int i, u64x2 x) {
  return ((i + row) % 2 + row) / 2 % 2 ? (u64x2)wasm_i32x4_shuffle(x, x, 2, 3, 0, 1) : x;
}

// What a turn of P consists of, in every build with SIMD128. compress_vectors.h has the layout.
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

// `extmul` reads adjacent lanes, so a shuffle first gathers the low halves of GROUP vectors. The
// few-shuffles build is for engines in which a shuffle of two vectors takes three instructions.
#ifdef FEW_SHUFFLES
enum { GROUP = 1 };
#define LOW_HALVES(v) wasm_i32x4_shuffle(v[0], v[0], 0, 2, 0, 2)
#else
enum { GROUP = 2 };
#define LOW_HALVES(v) wasm_i32x4_shuffle(v[0], v[1], 0, 2, 4, 6)
#endif

// Adds b + 2 * low32(a) * low32(b) to a.
INLINE void multiply_add(u64x2 a[GROUP], const u64x2 b[GROUP]) {
  v128_t x = LOW_HALVES(a), y = LOW_HALVES(b);
  u64x2 product[] = {(u64x2)wasm_u64x2_extmul_low_u32x4(x, y),
                     (u64x2)wasm_u64x2_extmul_high_u32x4(x, y)};
  EACH(i, GROUP) {
    a[i] = a[i] + b[i] + product[i];
    // Clang would double by a shift, which competes with the shuffles for their ports.
    OPAQUE(a[i]);
    a[i] += product[i];
  }
}

// One turn of P, on two rows of the block or on two columns.
typedef struct {
  int on_columns;
  vectors out, x, y, old, q; // The turn's first vector in each block. Q is what the rows give.
  const v128_t *byte_orders; // For the rotations by 24 and by 16.
  u64x2 registers[4][4];
} turn;

// How many vectors lie between a turn's first and the next turn's.
INLINE int stride_of(int on_columns) { return on_columns ? 4 : 16; }

// In two steps: with one index, Clang would not fold the offset into the load or store.
#define IN(block, row, i) (t->block + (row) * (t->on_columns ? 16 : 4))[i]

// GB of section 3.6 rotates by 32, 24, 16 and 63 bits, in its four steps.
INLINE u64x2 rotate(const turn *t, u64x2 x, int step) {
  if (step == 0) return rotate_right(x, 32);
  if (step < 3) return (u64x2)wasm_i8x16_swizzle((v128_t)x, t->byte_orders[step - 1]);
  return rotate_right(x, 63);
}

// The compression function G of RFC 9106 section 3.5, with SIMD128. compress_words.h is the plain
// form. No branch or address depends on the blocks.
//
// A vector holds word w of an even row, and word w ^ 2 of the row after it. Here are the 16 vectors
// of rows 0 and 1, each as its two lanes. The other three pairs of rows follow in the same way.
//
//   vector          0  1  2  3  |  4  5  6  7  |  8  9 10 11  | 12 13 14 15
//   word of row 0   0  1  2  3  |  4  5  6  7  |  8  9 10 11  | 12 13 14 15
//   word of row 1   2  3  0  1  |  6  7  4  5  | 10 11  8  9  | 14 15 12 13
//   in GB           a           |  b           |  c           |  d
//
// P stays the same when each index is XORed with 2. So on the rows, each lane runs a P of its own,
// and going from GB's columns to its diagonals only means taking other vectors.
//
// On the columns, P runs on four vectors from each pair of rows, such as 0 to 3 above. Those hold
// two columns of the block, and each lane of a vector belongs to another of the two:
//
//   vector          0  1  2  3
//   from row 0      A  A  B  B     A: words 0 and 1 of each row, which are the first column
//   from row 1      B  B  A  A     B: words 2 and 3, the second
//
// A diagonal therefore crosses lanes at times, which takes a swap of the two and no other shuffle.
// Blocks keep this order in the matrix.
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

// ARM has 32 vector registers. But V8 takes six instructions there for a store to a shared memory.
#ifdef MANY_REGISTERS
enum { IS_FOR_ARM = 1 };
#else
enum { IS_FOR_ARM = 0 };
#endif

// Where a word of the RFC's order lies in a block.
static uint32_t place_of(uint32_t word) {
  uint32_t lane = word / 16 % 2;
  return word / 32 * 32 + (word % 16 ^ 2 * lane) * 2 + lane;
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

// On x86, rows 0 and 2 of P's 4x4 matrix stay in `q`. With all four in registers V8 spills to its
// own stack, which is not 16-byte aligned: where a slot straddles a page, the hash takes up to 1.8
// times as long.
#define IS_IN_REGISTERS(row) (IS_FOR_ARM || (row) % 2)
#define EACH_PLACE(row, i)                                                                         \
  EACH(row, 4)                                                                                     \
    EACH(i, 4)
#define EACH_REGISTER(row, i)                                                                      \
  EACH(row, 4)                                                                                     \
    EACH(i, 4)                                                                                     \
      if (IS_IN_REGISTERS(row))

// In two steps: with one index, Clang would not fold the offset into the load or store.
#define IN(block, row, i) (t->block + (row) * (t->on_columns ? 16 : 4))[i]

// GB of section 3.6 rotates by 32, 24, 16 and 63 bits, in its four steps.
INLINE u64x2 rotate(const turn *t, u64x2 x, int step) {
  if (step == 0) return rotate_right(x, 32);
  if (step < 3) return (u64x2)wasm_i8x16_swizzle((v128_t)x, t->byte_orders[step - 1]);
  // ARM shifts and adds in one instruction.
  return IS_FOR_ARM ? in_order(twice(x)) + (x >> 63) : rotate_right(x, 63);
}

// R = X ^ Y goes into P. On x86, R ^ old waits in `out`. ARM saves that store, and reads them
// again.
INLINE u64x2 begin(const turn *t, int row, int i) {
  u64x2 r = IN(x, row, i) ^ IN(y, row, i);
  if (IS_FOR_ARM) return in_order(r);
  IN(out, row, i) = IN(old, row, i) ^ r;
  return r;
}

// G = Z ^ R.
INLINE void finish(const turn *t, int row, int i, u64x2 crossed_z) {
  u64x2 z = cross(row, i, crossed_z);
  if (IS_FOR_ARM) IN(out, row, i) = z ^ IN(x, row, i) ^ IN(y, row, i) ^ IN(old, row, i);
  else IN(out, row, i) ^= z;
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

// Sets `out` to G(x, y) ^ old. `out` may be any of the three.
NOINLINE static void compress(block *out, const block *x, const block *y, const block *old) {
  block scratch, *q = &scratch;
  // Made here, so that V8 builds them once and not in every turn.
  v128_t byte_orders[] = {(v128_t)(u64x2){0x0201000706050403, 0x0a09080f0e0d0c0b},
                          (v128_t)(u64x2){0x0100070605040302, 0x09080f0e0d0c0b0a}};
  EACH(i, 2) KEEP_ORDER(byte_orders[i]);

#define TAKE_TURN(on_columns, at)                                                                  \
  permute(&(turn){on_columns, vectors_from(out, at), vectors_from(x, at), vectors_from(y, at),     \
                  vectors_from(old, at), vectors_from(q, at), .byte_orders = byte_orders})
  ROLLED for (int at = 0; at < 64; at += 16) TAKE_TURN(0, at);
  ROLLED for (int at = 0; at < 16; at += 4) TAKE_TURN(1, at);
}

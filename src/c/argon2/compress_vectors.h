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

// GB of section 3.6 rotates by these, in its four steps.
static const int ROTATIONS[4] = {32, 24, 16, 63};

// Where a word of the RFC's order lies in a block.
NOINLINE static uint32_t place_of(uint32_t word) {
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

// Volatile, so that each access happens where it is written and few values are live at once.
typedef volatile u64x2 *vectors;

// With an opaque base, the offsets from it fold into the loads and stores.
INLINE vectors vectors_from(const void *start, int first) {
  vectors base = (vectors)start + first;
  OPAQUE(base);
  return base;
}

// P's 4x4 matrix. Rows 1 and 3 stay in registers, and rows 0 and 2 in memory. With all four in
// registers V8 spills to its own stack, which is not 16-byte aligned: where a slot straddles a
// page, the hash takes up to 1.8 times as long.
typedef struct {
  vectors memory;
  int stride; // From row to row.
  u64x2 registers[4][4];
} matrix;

enum { ON_ROWS = 4, ON_COLUMNS = 16 }; // The strides for P on the block's rows, and on its columns.

#define EACH_REGISTER(row, i) UNROLL for (int row = 1; row < 4; row += 2) EACH(i, 4)

// Where GB number `g` meets a row: straight down, or with `slant` along a diagonal.
INLINE int column_of(int slant, int row, int g) { return (g + slant * row) % 4; }

// On the block's columns, a diagonal crosses to the other lane after every second place.
INLINE u64x2 align(const matrix *m, int slant, int row, int g, u64x2 x) {
  int has_crossed = m->stride == ON_COLUMNS && slant && (g % 2 + row) / 2 % 2;
  return has_crossed ? __builtin_shufflevector(x, x, 1, 0) : x;
}

// Half of P in section 3.6. Its four GB go step by step, so that each runs in the others' gaps.
// The last half on the columns XORs its results into `out`.
INLINE void mix(matrix *m, int slant, vectors out) {
#define IN_REGISTER(row, g) m->registers[row][column_of(slant, row, g)]
// In two steps: with one index, Clang would not fold the offset into the load or store.
#define IN(memory, row, g) ((memory) + (row) * m->stride)[column_of(slant, row, g)]
  int is_last = m->stride == ON_COLUMNS && slant;

  EACH_REGISTER(row, g) IN_REGISTER(row, g) = align(m, slant, row, g, IN_REGISTER(row, g));
  EACH(step, 4)
    EACH(group, 4 / GROUP) {
#define EACH_IN_GROUP(i, g) UNROLL for (int i = 0, g = group; i < GROUP; i++, g += 2)
      int row = step % 2 * 2;
      u64x2 sum[GROUP], addend[GROUP];
      EACH_IN_GROUP(i, g) {
        sum[i] = align(m, slant && step < 2, row, g, IN(m->memory, row, g));
        addend[i] = IN_REGISTER(row + 1, g);
      }
      multiply_add(sum, addend);
      EACH_IN_GROUP(i, g) {
        if (is_last && step >= 2) IN(out, row, g) ^= align(m, slant, row, g, sum[i]);
        else IN(m->memory, row, g) = sum[i];
      }
      EACH_IN_GROUP(i, g) {
        IN_REGISTER(3 - row, g) =
            in_order(rotate_right(IN_REGISTER(3 - row, g) ^ sum[i], ROTATIONS[step]));
      }
    }
  if (is_last)
    EACH_REGISTER(row, g) IN(out, row, g) ^= align(m, slant, row, g, IN_REGISTER(row, g));
}

// R = X ^ Y for two rows of the block: one copy goes to the matrix, and another to `out`.
INLINE void load_rows(matrix *m, vectors out, vectors x, vectors y, int keep_old) {
  EACH(i, 16) {
    u64x2 r = x[i] ^ y[i];
    out[i] = keep_old ? out[i] ^ r : r;
    if (i / 4 % 2) m->registers[i / 4][i % 4] = r;
    else m->memory[i] = r;
  }
}

// Sets `out` to G(x, y), or with `keep_old` XORs that into it. `out` may be `x` or `y`.
NOINLINE static void compress(block *out, const block *x, const block *y, int keep_old) {
  block scratch, *q = &scratch;
  ROLLED for (int at = 0; at < 64; at += 16) {
    matrix m = {.memory = vectors_from(q, at), .stride = ON_ROWS};
    vectors to = vectors_from(out, at), from_x = vectors_from(x, at), from_y = vectors_from(y, at);
    if (keep_old) load_rows(&m, to, from_x, from_y, 1);
    else load_rows(&m, to, from_x, from_y, 0);
    EACH(slant, 2) mix(&m, slant, NULL);
    EACH_REGISTER(row, i) (m.memory + row * ON_ROWS)[i] = m.registers[row][i];
  }
  ROLLED for (int at = 0; at < 16; at += 4) {
    matrix m = {.memory = vectors_from(q, at), .stride = ON_COLUMNS};
    EACH_REGISTER(row, i) m.registers[row][i] = (m.memory + row * ON_COLUMNS)[i];
    EACH(slant, 2) mix(&m, slant, vectors_from(out, at));
  }
}

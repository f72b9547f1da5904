// Grøstl's permutations with a row to a vector. With 8 columns, P's row and Q's share one.
//
// The S-box is Hamburg's vector-permute one, which works on nibbles in a tower field. The map to
// that field and MixBytes' products are linear, so they fold into its output tables: the state
// stays in the tower field throughout, and mixing is XORs alone. The S-box's constant, left out,
// comes through each round as TOWER_OFFSET in every byte, which the next round's constants take
// away.
#pragma once

#include "shape.h"

typedef uint8_t u8x16 __attribute__((vector_size(16)));

// Volatile, so that each is loaded where it is used: tables and rows do not all fit in registers.
typedef const volatile u8x16 __attribute__((aligned(1), may_alias)) table;

INLINE table *tables(const uint8_t *bytes) {
  OPAQUE(bytes);
  return (table *)bytes;
}

// Every index is below 16, or from 0x80 up, which gives 0. For those the relaxed swizzle is exact
// on every machine, and on x86 it is one instruction instead of three.
INLINE u8x16 look_up(u8x16 entries, u8x16 index) {
#ifdef __wasm_relaxed_simd__
  return (u8x16)wasm_i8x16_relaxed_swizzle((v128_t)entries, (v128_t)index);
#else
  return (u8x16)wasm_i8x16_swizzle((v128_t)entries, (v128_t)index);
#endif
}

// x86 cannot shift bytes, so this shifts words and masks them itself.
INLINE u8x16 high_nibbles(u8x16 x, u8x16 mask) { return (u8x16)((u64x2)x >> 4) & mask; }

INLINE u8x16 nibble_mask(void) {
  u8x16 mask = (u8x16){0} + 15;
  OPAQUE(mask);
  return mask;
}

INLINE u8x16 map_linearly(u8x16 x, const uint8_t nibble_tables[32]) {
  table *halves = tables(nibble_tables);
  u8x16 mask = nibble_mask();
  return look_up(halves[0], x & mask) ^ look_up(halves[1], high_nibbles(x, mask));
}

// Rotates the 7-bit number of each byte left by `places`: by 4 from columns to rows, by 3 back.
INLINE void interleave(u8x16 x[8], int places) {
  UNROLL for (int turn = 0; turn < places; turn++) {
    u8x16 y[8];
    UNROLL for (int i = 0; i < 4; i++) {
      y[2 * i] = __builtin_shufflevector(x[i], x[i + 4], 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21,
                                         6, 22, 7, 23);
      y[2 * i + 1] = __builtin_shufflevector(x[i], x[i + 4], 8, 24, 9, 25, 10, 26, 11, 27, 12, 28,
                                             13, 29, 14, 30, 15, 31);
    }
    UNROLL for (int i = 0; i < 8; i++) x[i] = y[i];
  }
}

// With 8 columns, both halves of each row get the block.
NOINLINE static void load_rows(u8x16 rows[8], const uint8_t *block) {
  u8x16 x[8];
  UNROLL for (int i = 0; i < 8; i++) {
    x[i] = 16 * i < BLOCK_LEN ? map_linearly(LOAD(u8x16, block + 16 * i), TO_TOWER) : x[i - 4];
  }
  interleave(x, 4);
  UNROLL for (int i = 0; i < 8; i++) rows[i] = x[i];
}

static void store_rows(uint8_t *block, u8x16 rows[8]) {
  interleave(rows, 3);
  ROLLED for (int i = 0; i < BLOCK_LEN / 16; i++) {
    STORE(u8x16, block + 16 * i, map_linearly(rows[i], FROM_TOWER));
  }
}

// A row after SubBytes is the XOR of two lookups, by these indices.
typedef struct {
  u8x16 u, v;
} inverted;

// AddRoundConstant, ShiftBytes and the inversion. Two rows at a time, since each is a long chain.
INLINE void invert_rows(volatile inverted out[8], volatile u8x16 state[8], table constants[3],
                        table shifts[8]) {
  table *inversion = tables(TOWER_INVERSION);
  u8x16 mask = nibble_mask(), inverse = inversion[0], divide = inversion[1];

  UNROLL for (int first = 0; first < 8; first += 2) {
    u8x16 low[2], high[2], a[2], b[2];
    UNROLL for (int k = 0, i = first; k < 2; k++, i++) {
      u8x16 x = look_up(state[i] ^ constants[i == 0 ? 0 : i < 7 ? 1 : 2], shifts[i]);
      low[k] = x & mask, high[k] = high_nibbles(x, mask);
      KEEP_ORDER(low[k]);
      KEEP_ORDER(high[k]);
    }
    UNROLL for (int k = 0; k < 2; k++) {
      u8x16 quotient = look_up(divide, low[k]);
      a[k] = look_up(inverse, high[k]) ^ quotient;
      b[k] = look_up(inverse, low[k] ^ high[k]) ^ quotient;
      KEEP_ORDER(a[k]);
      KEEP_ORDER(b[k]);
    }
    UNROLL for (int k = 0; k < 2; k++) {
      out[first + k].u = look_up(inverse, a[k]) ^ (low[k] ^ high[k]);
      out[first + k].v = look_up(inverse, b[k]) ^ high[k];
    }
  }
}

// The rest of SubBytes, and MixBytes.
INLINE void mix_rows(volatile u8x16 state[8], volatile inverted in[8]) {
  table *outputs = tables(TOWER_OUTPUTS);
  u8x16 once_u = outputs[0], once_v = outputs[1];
  u8x16 z[8] = {0}; // Row i, plus twice row i + 3.
  volatile u8x16 times4[8];
  UNROLL for (int i = 0; i < 8; i++) {
    u8x16 u = in[i].u, v = in[i].v;
    z[i] ^= look_up(once_u, u) ^ look_up(once_v, v);
    KEEP_ORDER(z[i]);
    z[(i + 5) % 8] ^= look_up(outputs[2], u) ^ look_up(outputs[3], v);
    KEEP_ORDER(z[(i + 5) % 8]);
    times4[i] = look_up(outputs[4], u) ^ look_up(outputs[5], v);
  }

  // The circulant (2 2 3 4 5 3 5 7) factors into S(i) ^ S(i + 1) ^ z[i + 2].
#define S(i) (z[((i) + 4) % 8] ^ z[((i) + 6) % 8] ^ times4[((i) + 3) % 8] ^ times4[((i) + 6) % 8])
  u8x16 first = S(0), current = first;
  UNROLL for (int i = 0; i < 8; i++) {
    u8x16 next = i < 7 ? S(i + 1) : first;
    state[i] = current ^ next ^ z[(i + 2) % 8];
    current = next;
  }
}

// With 8 columns there is one set of tables, for P and Q at once. With 16, set 0 is P and set 1 is
// Q. The state has the offset, before and after.
NOINLINE static void permute(u8x16 state[8], int set) {
  table *shifts = tables(SIZED(SHIFT_MASKS) + 8 * 16 * set);
  inverted halfway[8];
  OPAQUE(state);
  ROLLED for (int round = 0; round < ROUNDS; round++) {
    invert_rows(halfway, state, tables(SIZED(CONSTANTS) + 3 * 16 * (ROUNDS * set + round)), shifts);
    mix_rows(state, halfway);
  }
}

NOINLINE static void compress(u8x16 h[8], const uint8_t *block) {
  u8x16 p[8], q[8];
  load_rows(q, block);
  UNROLL for (int i = 0; i < 8; i++) {
    q[i] ^= TOWER_OFFSET[0];
    p[i] = q[i] ^ (COLUMNS == 16 ? h[i] : (u8x16)(u64x2){((u64x2)h[i])[0], 0});
  }
  permute(p, 0);
  if (COLUMNS == 16) permute(q, 1);
  // The two offsets cancel.
  UNROLL for (int i = 0; i < 8; i++) {
    h[i] ^= p[i] ^
            (COLUMNS == 16 ? q[i] : (u8x16)__builtin_shufflevector((u64x2)p[i], (u64x2)p[i], 1, 0));
  }
}

static void compress_blocks(uint8_t *h, const uint8_t *in, uint32_t len) {
  u8x16 rows[8];
  load_rows(rows, h);
  for (uint32_t at = 0; at < len; at += BLOCK_LEN) compress(rows, in + at);
  store_rows(h, rows);
}

static void transform_output(uint8_t *h) {
  u8x16 rows[8], p[8];
  load_rows(rows, h);
  ROLLED for (int i = 0; i < 8; i++) p[i] = rows[i] ^= TOWER_OFFSET[0];
  permute(p, 0);
  ROLLED for (int i = 0; i < 8; i++) rows[i] ^= p[i];
  store_rows(h, rows);
}

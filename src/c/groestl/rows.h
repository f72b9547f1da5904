// Grøstl's permutations with a row to a vector. With 8 columns, P's row and Q's share one.
//
// The S-box is Hamburg's vector-permute one, which works on nibbles in a tower field. The map to
// that field and MixBytes' products are linear, so they fold into its output tables: the state
// stays in the tower field throughout, and mixing is XORs alone. The S-box's constant, left out,
// comes through each round as TOWER_OFFSET in every byte, which the next round's constants take
// away.
#pragma once

typedef uint8_t u8x16 __attribute__((vector_size(16)));

// Volatile, so that each is loaded where it is used: tables and rows do not all fit in registers.
typedef const volatile u8x16 __attribute__((aligned(1), may_alias)) table;

INLINE table *tables(const uint8_t *bytes) {
  OPAQUE(bytes);
  return (table *)bytes;
}

// An index above 15 gives 0.
INLINE u8x16 look_up(u8x16 entries, u8x16 index) {
  return (u8x16)wasm_i8x16_swizzle((v128_t)entries, (v128_t)index);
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
      y[2 * i] = __builtin_shufflevector(x[i], x[i + 4], 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
      y[2 * i + 1] = __builtin_shufflevector(x[i], x[i + 4], 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    }
    UNROLL for (int i = 0; i < 8; i++) x[i] = y[i];
  }
}

// With 8 columns, both halves of each row get the block.
NOINLINE static void load_rows(u8x16 rows[8], const uint8_t *block) {
  u8x16 x[8];
  UNROLL for (int i = 0; i < 8; i++) x[i] = 16 * i < BLOCK_LEN ? map_linearly(LOAD(u8x16, block + 16 * i), TO_TOWER) : x[i - 4];
  interleave(x, 4);
  UNROLL for (int i = 0; i < 8; i++) rows[i] = x[i];
}

static void store_rows(uint8_t *block, u8x16 rows[8]) {
  interleave(rows, 3);
  ROLLED for (int i = 0; i < BLOCK_LEN / 16; i++) STORE(u8x16, block + 16 * i, map_linearly(rows[i], FROM_TOWER));
}

// With 8 columns there is one set of tables, for P and Q at once. With 16, set 0 is P and set 1 is Q.
// The state has the offset, before and after.
NOINLINE static void permute(u8x16 rows[8], int set) {
  volatile u8x16 *state = rows, times4[8];
  table *inversion = tables(TOWER_INVERSION), *outputs = tables(TOWER_OUTPUTS);
  table *shifts = tables(SIZED(SHIFT_MASKS) + 8 * 16 * set);
  u8x16 mask = nibble_mask();
  OPAQUE(state);

  ROLLED for (int round = 0; round < ROUNDS; round++) {
    table *constants = tables(SIZED(CONSTANTS) + 3 * 16 * (ROUNDS * set + round));

    u8x16 z[8] = {0}; // Row i after the S-box, plus twice row i + 3.
    UNROLL for (int i = 0; i < 8; i++) {
      u8x16 x = look_up(state[i] ^ constants[i == 0 ? 0 : i < 7 ? 1 : 2], shifts[i]);
      u8x16 low = x & mask, high = high_nibbles(x, mask), both = low ^ high;
      u8x16 inverse = inversion[0], quotient = look_up(inversion[1], low);
      u8x16 u = look_up(inverse, look_up(inverse, high) ^ quotient) ^ both;
      u8x16 v = look_up(inverse, look_up(inverse, both) ^ quotient) ^ high;
      z[i] ^= look_up(outputs[0], u) ^ look_up(outputs[1], v);
      KEEP_ORDER(z[i]);
      z[(i + 5) % 8] ^= look_up(outputs[2], u) ^ look_up(outputs[3], v);
      KEEP_ORDER(z[(i + 5) % 8]);
      times4[i] = look_up(outputs[4], u) ^ look_up(outputs[5], v);
    }

    // MixBytes' circulant (2 2 3 4 5 3 5 7) is s[i] ^ s[i + 1] ^ z[i + 2].
#define S(i) (z[((i) + 4) % 8] ^ z[((i) + 6) % 8] ^ times4[((i) + 3) % 8] ^ times4[((i) + 6) % 8])
    u8x16 first = S(0), current = first;
    UNROLL for (int i = 0; i < 8; i++) {
      u8x16 next = i < 7 ? S(i + 1) : first;
      state[i] = current ^ next ^ z[(i + 2) % 8];
      current = next;
    }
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
  UNROLL for (int i = 0; i < 8; i++) h[i] ^= p[i] ^ (COLUMNS == 16 ? q[i] : (u8x16)__builtin_shufflevector((u64x2)p[i], (u64x2)p[i], 1, 0));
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

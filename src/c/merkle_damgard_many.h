// The functions that many.h asks for, for a hash on merkle_damgard.h with 32-bit words and SIMD128.
// Beside what that file needs, the including file defines:
//
//   COMPRESS_FOUR(h, w)  With a message in each lane. The block begins `w`, which it may overwrite.
//   SCHEDULE_WORDS       The length of `w`.
#pragma once

#include "copy_marked.h"
#include "merkle_damgard.h"

typedef u32x4 lanes;
enum { MAX_PADDED_LEN = 2 * BLOCK_LEN };

INLINE uint32_t block_len_of(UNUSED const hash_config *config) { return BLOCK_LEN; }

INLINE uint32_t write_last_blocks(UNUSED const hash_config *config, uint8_t out[MAX_PADDED_LEN],
                                  const uint8_t *tail, uint32_t tail_len, uint32_t message_len) {
  uint32_t padded_len = tail_len + LENGTH_FIELD_LEN < BLOCK_LEN ? BLOCK_LEN : 2 * BLOCK_LEN;
  copy_marked(out, padded_len, tail, tail_len, 0x80);
  STORE(uint64_t, out + padded_len - 8, __builtin_bswap64(length_field(message_len)));
  return padded_len;
}

// Turns four blocks into sixteen vectors, each with the same word of every block, and compresses.
NOINLINE static void absorb_lanes(u32x4 h[WORDS], UNUSED const hash_config *config,
                                  const uint8_t *const blocks[4]) {
  u32x4 w[SCHEDULE_WORDS];
  UNROLL for (int i = 0; i < 16; i += 4) {
    u32x4 rows[4];
    UNROLL for (int lane = 0; lane < 4; lane++) rows[lane] = LOAD(u32x4, blocks[lane] + 4 * i);
    transpose(rows);
    UNROLL for (int j = 0; j < 4; j++) w[i + j] = IS_BIG_ENDIAN ? swap_bytes(rows[j]) : rows[j];
  }
  COMPRESS_FOUR(h, w);
}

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

#ifdef MANY_REGISTERS
#include "permute_two.h"
#else
#include "permute_one.h"
#endif

// Where a word of the RFC's order lies in a block.
static uint32_t place_of(uint32_t word) {
  uint32_t lane = word / 16 % 2;
  return word / 32 * 32 + (word % 16 ^ 2 * lane) * 2 + lane;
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
  ROLLED for (int at = 0; at < 64; at += TURNS_AT_ONCE * stride_of(0)) TAKE_TURN(0, at);
  ROLLED for (int at = 0; at < 16; at += TURNS_AT_ONCE * stride_of(1)) TAKE_TURN(1, at);
}

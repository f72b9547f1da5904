// The start of a padding, for the kernels that hash several messages at once.
#pragma once

#include "vector.h"

// Fills `len` bytes, rounded up to 16: the tail, `mark`, and zeros. It reads as many, and masks off
// what is not the tail, because an engine's own copy and fill are slow to start.
INLINE void copy_marked(uint8_t *out, uint32_t len, const uint8_t *tail, uint8_t tail_len,
                        uint8_t mark) {
  typedef uint8_t u8x16 __attribute__((vector_size(16)));
  u8x16 offsets = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  uint32_t at = 0;
  ROLLED for (; at <= tail_len; at += 16, offsets += 16) {
    u8x16 kept = LOAD(u8x16, tail + at) & (u8x16)(offsets < tail_len);
    STORE(u8x16, out + at, kept | (mark & (u8x16)(offsets == tail_len)));
  }
  u64x2 zeros = in_order((u64x2){0}); // Or Clang would make a fill of the loop.
  ROLLED for (; at < len; at += 16) STORE(u64x2, out + at, zeros);
}

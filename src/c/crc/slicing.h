// A CRC by table look-ups, eight bytes at a time. Their addresses depend on the message.
#pragma once

#include "polynomial.h"

// slices[k][i] is the remainder of the byte i and then k bytes of zeros. It is computed at first
// use, since it would be most of the module's size.
static _Alignas(64) word slices[8][256];

INLINE word take_byte(word r, uint8_t byte) { return r >> 8 ^ slices[0][(uint8_t)(r ^ byte)]; }

INLINE word slice_half(uint32_t half, int bytes_after) {
  const word(*slice)[256] = slices + bytes_after;
  return (slice[3][half & 255] ^ slice[2][half >> 8 & 255]) ^
         (slice[1][half >> 16 & 255] ^ slice[0][half >> 24]);
}

// A remainder of 32 bits does not reach the second half, whose look-ups then need not wait for it.
INLINE word take_eight(word r, uint64_t bytes) {
  word second = slice_half((bytes ^ r) >> 32, 0);
  OPAQUE(second);
  return second ^ slice_half((uint32_t)bytes ^ (uint32_t)r, 4);
}

// Takes the remainder `r` through more of the message.
NOINLINE static word take_by_slicing(word r, const uint8_t *in, uint32_t len) {
  ROLLED for (; len >= 8; in += 8, len -= 8) r = take_eight(r, LOAD(uint64_t, in));
  ROLLED for (; len > 0; len--) r = take_byte(r, *in++);
  return r;
}

INLINE void prepare_slices(void) {
  ROLLED for (int i = 0; i < 256; i++) slices[0][i] = multiply(i, X_TO_THE_8);
  ROLLED for (int k = 1; k < 8; k++) {
    ROLLED for (int i = 0; i < 256; i++) slices[k][i] = take_byte(slices[k - 1][i], 0);
  }
}

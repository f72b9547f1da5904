// The arithmetic of Argon2's GB (RFC 9106 section 3.6) on four words at a time.
// This is the only part of the kernel that differs between the SIMD128 build and its scalar twin.
#pragma once

#include "../kernel.h"

// Four words: one row of the 4x4 matrix that P permutes.
typedef struct {
  u64x2 low, high;
} quad;

#ifdef __wasm_simd128__
#include <wasm_simd128.h>

// One P is a chain of dependent instructions, so a second one runs in its gaps. A third would not
// fit in x86's sixteen vector registers.
enum { PERMUTATIONS_AT_ONCE = 2 };

// Clang would turn x + x into a shift, which competes with the shuffles for their ports.
INLINE u64x2 twice(u64x2 x) {
  u64x2 same = x;
  OPAQUE(same);
  return x + same;
}

// a + b + 2 * low32(a) * low32(b). The low halves of all four words share one vector, because
// `extmul` reads adjacent lanes.
INLINE quad multiply_add(quad a, quad b) {
  v128_t x = wasm_i32x4_shuffle(a.low, a.high, 0, 2, 4, 6);
  v128_t y = wasm_i32x4_shuffle(b.low, b.high, 0, 2, 4, 6);
  u64x2 low = a.low + b.low, high = a.high + b.high;
  OPAQUE(low); // The sums stay off the critical path, which runs through the multiply.
  OPAQUE(high);
  return (quad){low + twice((u64x2)wasm_u64x2_extmul_low_u32x4(x, y)),
                high + twice((u64x2)wasm_u64x2_extmul_high_u32x4(x, y))};
}

// V8 rebuilds a constant shuffle's mask at each use, but keeps a swizzle's in a register.
INLINE u64x2 rotate_bytes(u64x2 x, int bits) {
  uint64_t order = __builtin_rotateright64(0x0706050403020100, bits);
  v128_t mask = (v128_t)(u64x2){order, order + 0x0808080808080808};
  OPAQUE(mask);
  return (u64x2)wasm_i8x16_swizzle((v128_t)x, mask);
}

INLINE u64x2 rotate_right(u64x2 x, int bits) {
  x = bits == 32   ? (u64x2)wasm_i32x4_shuffle(x, x, 1, 0, 3, 2)
      : bits == 63 ? twice(x) | x >> 63
                   : rotate_bytes(x, bits);
  __asm__ volatile("" : "+r"(x)); // Keeps the permutations interleaved in the order written.
  return x;
}

#else

enum { PERMUTATIONS_AT_ONCE = 1 };

INLINE quad multiply_add(quad a, quad b) {
  return (quad){a.low + b.low + 2 * (a.low & UINT32_MAX) * (b.low & UINT32_MAX),
                a.high + b.high + 2 * (a.high & UINT32_MAX) * (b.high & UINT32_MAX)};
}

INLINE u64x2 rotate_right(u64x2 x, int bits) { return x >> bits | x << (64 - bits); }

#endif

INLINE quad xor_rotate(quad x, quad y, int bits) {
  return (quad){rotate_right(x.low ^ y.low, bits), rotate_right(x.high ^ y.high, bits)};
}

// Word i of the result is word (i + places) mod 4 of the quad.
#define TURN(x, places)                                                                            \
  (quad) {                                                                                         \
    __builtin_shufflevector((x).low, (x).high, (places) % 4, ((places) + 1) % 4),                  \
        __builtin_shufflevector((x).low, (x).high, ((places) + 2) % 4, ((places) + 3) % 4)         \
  }

// The arithmetic of Argon2's GB (RFC 9106 section 3.6) on four words at a time.
// This is the only part of the kernel that differs between the SIMD128 builds and their scalar
// twin.
#pragma once

#include "../vector.h"

// Four words: one row of the 4x4 matrix that P permutes.
typedef struct {
  u64x2 low, high;
} quad;

#ifdef __wasm_simd128__

// One P is a chain of dependent instructions, so a second one runs in its gaps. A third would not
// fit in x86's sixteen vector registers.
enum { PERMUTATIONS_AT_ONCE = 2 };

#ifdef ARGON2_UNPACKED

// Where a shuffle of two vectors takes three instructions. JavaScriptCore also keeps the masks for
// those in registers, and spills nearly everything else. In V8 this form is a few percent slower.
INLINE u64x2 multiply_add_pair(u64x2 a, u64x2 b) {
  v128_t x = wasm_i32x4_shuffle(a, a, 0, 2, 0, 2), y = wasm_i32x4_shuffle(b, b, 0, 2, 0, 2);
  u64x2 sum = a + b;
  OPAQUE(sum);
  return sum + twice((u64x2)wasm_u64x2_extmul_low_u32x4(x, y));
}

INLINE quad multiply_add(quad a, quad b) {
  return (quad){multiply_add_pair(a.low, b.low), multiply_add_pair(a.high, b.high)};
}

#else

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

#endif

#else

enum { PERMUTATIONS_AT_ONCE = 1 };

INLINE quad multiply_add(quad a, quad b) {
  return (quad){a.low + b.low + 2 * (a.low & UINT32_MAX) * (b.low & UINT32_MAX),
                a.high + b.high + 2 * (a.high & UINT32_MAX) * (b.high & UINT32_MAX)};
}

#endif

INLINE quad xor_rotate(quad x, quad y, int bits) {
  return (quad){in_order(rotate_right(x.low ^ y.low, bits)),
                in_order(rotate_right(x.high ^ y.high, bits))};
}

// Word i of the result is word (i + places) mod 4 of the quad.
#define TURN_QUAD(x, places)                                                                       \
  (quad) {                                                                                         \
    __builtin_shufflevector((x).low, (x).high, (places) % 4, ((places) + 1) % 4),                  \
        __builtin_shufflevector((x).low, (x).high, ((places) + 2) % 4, ((places) + 3) % 4)         \
  }

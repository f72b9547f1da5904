// Words and vectors of words. A vector is a v128 with -msimd128, and plain words without.
#pragma once

#include "kernel.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

typedef uint64_t u64x2 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));

typedef uint64_t u64x4 __attribute__((vector_size(32))); // Two of them.

#define LOW_HALF(x) __builtin_shufflevector(x, x, 0, 1)
#define HIGH_HALF(x) __builtin_shufflevector(x, x, 2, 3)
#define JOIN(low, high) __builtin_shufflevector(low, high, 0, 1, 2, 3)

// Word i of the result is word (i + n) mod 4 of x.
#define TURN(x, n)                                                                                 \
  __builtin_shufflevector(x, x, (n) % 4, ((n) + 1) % 4, ((n) + 2) % 4, ((n) + 3) % 4)

// For addresses of any alignment.
#define LOAD(type, address)                                                                        \
  (((const struct __attribute__((packed, may_alias)) { type x; } *)(address))->x)
#define STORE(type, address, value)                                                                \
  (((struct __attribute__((packed, may_alias)) { type x; } *)(address))->x = (value))

#define OVERLOADED INLINE __attribute__((overloadable))

OVERLOADED uint64_t rotate_right(uint64_t x, int bits) { return __builtin_rotateright64(x, bits); }
OVERLOADED uint32_t rotate_right(uint32_t x, int bits) { return __builtin_rotateright32(x, bits); }

#define rotate_left(x, bits) rotate_right(x, -(bits) & (8 * sizeof(x) - 1))

// KEEP_ORDER and OPAQUE, as expressions.
#define AS_EXPRESSIONS(type)                                                                       \
  OVERLOADED type in_order(type x) {                                                               \
    KEEP_ORDER(x);                                                                                 \
    return x;                                                                                      \
  }                                                                                                \
  OVERLOADED type opaque(type x) {                                                                 \
    OPAQUE(x);                                                                                     \
    return x;                                                                                      \
  }

AS_EXPRESSIONS(uint64_t)
AS_EXPRESSIONS(uint32_t)

#ifdef __wasm_simd128__

// Clang would turn x + x into a shift, which competes with the shuffles for their ports.
INLINE u64x2 twice(u64x2 x) {
  u64x2 same = x;
  OPAQUE(same);
  return x + same;
}

// Byte i of the mask names the source of byte i. V8 rebuilds a constant shuffle's mask at each use,
// but keeps a swizzle's in a register.
INLINE u64x2 swizzle(u64x2 x, u64x2 mask) {
  OPAQUE(mask);
  return (u64x2)wasm_i8x16_swizzle((v128_t)x, (v128_t)mask);
}

// The same order in each half of `x`.
INLINE u64x2 reorder_bytes(u64x2 x, uint64_t order) {
  return swizzle(x, (u64x2){order, order + 0x0808080808080808});
}

OVERLOADED u64x2 swap_bytes(u64x2 x) { return reorder_bytes(x, 0x0001020304050607); }
OVERLOADED u32x4 swap_bytes(u32x4 x) { return (u32x4)reorder_bytes((u64x2)x, 0x0405060700010203); }

// SIMD128 has no rotation. By whole bytes, a shuffle does the work of three instructions.
OVERLOADED u64x2 rotate_right(u64x2 x, int bits) {
  if (bits == 0) return x;
  if (bits == 32) return (u64x2)wasm_i32x4_shuffle(x, x, 1, 0, 3, 2);
  if (bits == 16 || bits == 24)
    return reorder_bytes(x, rotate_right((uint64_t)0x0706050403020100, bits));
  return (bits == 63 ? twice(x) : x << (64 - bits)) | x >> bits;
}

OVERLOADED u32x4 rotate_right(u32x4 x, int bits) {
  if (bits % 8 != 0) return x >> bits | x << (32 - bits);
  uint64_t order = rotate_right((uint32_t)0x03020100, bits);
  return (u32x4)reorder_bytes((u64x2)x, order | (order + 0x04040404) << 32);
}

AS_EXPRESSIONS(u64x2)
OVERLOADED u32x4 in_order(u32x4 x) { return (u32x4)in_order((u64x2)x); }
OVERLOADED u32x4 opaque(u32x4 x) { return (u32x4)opaque((u64x2)x); }

#else

OVERLOADED uint64_t swap_bytes(uint64_t x) { return __builtin_bswap64(x); }
OVERLOADED uint32_t swap_bytes(uint32_t x) { return __builtin_bswap32(x); }

#define WORD_BY_WORD(type, name, step)                                                             \
  OVERLOADED type name(type x) {                                                                   \
    UNROLL for (size_t i = 0; i < sizeof x / sizeof x[0]; i++) {                                   \
      __typeof__(x[0]) word = x[i];                                                                \
      step;                                                                                        \
      x[i] = word;                                                                                 \
    }                                                                                              \
    return x;                                                                                      \
  }

WORD_BY_WORD(u64x2, swap_bytes, word = swap_bytes(word))
WORD_BY_WORD(u32x4, swap_bytes, word = swap_bytes(word))
WORD_BY_WORD(u64x2, in_order, KEEP_ORDER(word))
WORD_BY_WORD(u32x4, in_order, KEEP_ORDER(word))

OVERLOADED u64x2 rotate_right(u64x2 x, int bits) { return x >> bits | x << (-bits & 63); }
OVERLOADED u32x4 rotate_right(u32x4 x, int bits) { return x >> bits | x << (-bits & 31); }

#endif

OVERLOADED u64x4 in_order(u64x4 x) { return JOIN(in_order(LOW_HALF(x)), in_order(HIGH_HALF(x))); }

#ifndef WIDE
OVERLOADED u64x4 rotate_right(u64x4 x, int bits) {
  return JOIN(rotate_right(LOW_HALF(x), bits), rotate_right(HIGH_HALF(x), bits));
}
#endif

OVERLOADED u64x4 swap_bytes(u64x4 x) {
  return JOIN(swap_bytes(LOW_HALF(x)), swap_bytes(HIGH_HALF(x)));
}

// Word j of vector i changes places with word i of vector j.
OVERLOADED void transpose(u32x4 v[4]) {
  u32x4 low01 = __builtin_shufflevector(v[0], v[1], 0, 4, 1, 5);
  u32x4 low23 = __builtin_shufflevector(v[2], v[3], 0, 4, 1, 5);
  u32x4 high01 = __builtin_shufflevector(v[0], v[1], 2, 6, 3, 7);
  u32x4 high23 = __builtin_shufflevector(v[2], v[3], 2, 6, 3, 7);
  v[0] = __builtin_shufflevector(low01, low23, 0, 1, 4, 5);
  v[1] = __builtin_shufflevector(low01, low23, 2, 3, 6, 7);
  v[2] = __builtin_shufflevector(high01, high23, 0, 1, 4, 5);
  v[3] = __builtin_shufflevector(high01, high23, 2, 3, 6, 7);
}

#ifdef WIDE

// With a flag, V8 fuses the two halves of a 32-byte vector into one AVX2 register. It starts from
// two stores side by side, and follows their inputs for as long as both halves take the same steps.
// No store may come between a pair's loads, and no load or store between its stores. It fuses no
// swizzle, and only shuffles of 32-bit words, so most rotations are shifts here.
typedef uint32_t u32x8 __attribute__((vector_size(32)));

OVERLOADED u32x8 rotate_right(u32x8 x, int bits) { return x >> bits | x << (32 - bits); }

OVERLOADED u64x4 rotate_right(u64x4 x, int bits) {
  if (bits == 16 || bits == 24) return x << (64 - bits) | x >> bits;
  return JOIN(rotate_right(LOW_HALF(x), bits), rotate_right(HIGH_HALF(x), bits));
}

OVERLOADED u64x4 opaque(u64x4 x) { return JOIN(opaque(LOW_HALF(x)), opaque(HIGH_HALF(x))); }
OVERLOADED u32x8 opaque(u32x8 x) { return (u32x8)opaque((u64x4)x); }
OVERLOADED u32x8 in_order(u32x8 x) { return (u32x8)in_order((u64x4)x); }

// Both halves are computed at this point, so that nothing comes between their loads or stores.
INLINE u32x8 pair_of(u32x4 low, u32x4 high) {
  return (u32x8)in_order(JOIN((u64x2)low, (u64x2)high));
}

// Each half by itself.
OVERLOADED void transpose(u32x8 v[4]) {
  u32x4 low[4], high[4];
  UNROLL for (int i = 0; i < 4; i++) {
    low[i] = (u32x4)LOW_HALF((u64x4)v[i]), high[i] = (u32x4)HIGH_HALF((u64x4)v[i]);
  }
  transpose(low), transpose(high);
  UNROLL for (int i = 0; i < 4; i++) v[i] = pair_of(low[i], high[i]);
}

// Every call pays to wipe a kernel's whole stack, whose size is the same in all its builds. So a
// wide build keeps its largest variables elsewhere, and wipes them when it has used them.
#define LARGE static
#define WIPE_LARGE(x) wipe(&(x), sizeof(x))

#else

#define LARGE
#define WIPE_LARGE(x)

#endif

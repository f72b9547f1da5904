// The few WebAssembly intrinsics that the kernels use, for x86, so that their SIMD source can be
// compiled natively too.
#pragma once

#include <stdint.h>

typedef int32_t v128_t __attribute__((vector_size(16)));
typedef char bytes16 __attribute__((vector_size(16)));
typedef uint8_t unsigned_bytes16 __attribute__((vector_size(16)));
typedef uint32_t halves4 __attribute__((vector_size(16)));
typedef uint64_t words2 __attribute__((vector_size(16)));

#define wasm_i32x4_shuffle(a, b, ...) __builtin_shufflevector((v128_t)(a), (v128_t)(b), __VA_ARGS__)
#define wasm_i8x16_shuffle(a, b, ...)                                                              \
  ((v128_t)__builtin_shufflevector((bytes16)(a), (bytes16)(b), __VA_ARGS__))

// What V8 emits. A loop over the bytes would index memory by secrets, which the instruction does
// not.
static inline v128_t wasm_i8x16_relaxed_swizzle(v128_t x, v128_t indices) {
  return (v128_t)__builtin_ia32_pshufb128((bytes16)x, (bytes16)indices);
}

static inline v128_t wasm_i8x16_swizzle(v128_t x, v128_t indices) {
  bytes16 is_beyond = (bytes16)((unsigned_bytes16)indices > 15);
  return wasm_i8x16_relaxed_swizzle(x, indices | (v128_t)is_beyond);
}

static inline v128_t multiply_halves(v128_t a, v128_t b, int first) {
  halves4 x = (halves4)a, y = (halves4)b;
  return (v128_t)(words2){(uint64_t)x[first] * y[first], (uint64_t)x[first + 1] * y[first + 1]};
}

#define wasm_u64x2_extmul_low_u32x4(a, b) multiply_halves(a, b, 0)
#define wasm_u64x2_extmul_high_u32x4(a, b) multiply_halves(a, b, 2)

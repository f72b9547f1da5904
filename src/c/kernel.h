// What every kernel shares. There is no libc: copies and fills compile to bulk memory instructions.
// WebAssembly is little-endian, and the kernels rely on it.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Marks a function that JavaScript calls.
#define EXPORT __attribute__((visibility("default")))

// V8 starts a function in its baseline compiler and moves to optimised code only at the next call.
// Hot code therefore stays in short-running functions of its own.
#define NOINLINE __attribute__((noinline))

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("clang loop unroll(full)")
#define ROLLED _Pragma("nounroll")

// Hides a value from the optimiser, at no cost in instructions. Clang cannot know what the engine
// will make of its output, and some of its rewrites are losses there.
#define OPAQUE(x) __asm__("" : "+r"(x))

// A v128 with -msimd128, plain words without.
typedef uint64_t u64x2 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));

INLINE uint32_t min_u32(uint32_t a, uint32_t b) { return a < b ? a : b; }

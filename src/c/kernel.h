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

// A kernel need not use every parameter of its interface.
#define UNUSED __attribute__((unused))

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("clang loop unroll(full)")
#define ROLLED _Pragma("nounroll")

// Tests also compile the kernels natively, where not every value fits in a register.
#ifdef __wasm__
#define IN_PLACE "+r"
#else
#define IN_PLACE "+m"
#endif

// Hides a value from the optimiser, at no cost in instructions. Clang cannot know what the engine
// will make of its output, and some of its rewrites are losses there.
#define OPAQUE(x) __asm__("" : IN_PLACE(x))

// Computes a value at this point. Clang would put it off until its use, which undoes the
// interleaving of independent steps and leaves more values live than there are registers.
#define KEEP_ORDER(x) __asm__ volatile("" : IN_PLACE(x))

// Uses no stack, so it can wipe the stack too.
EXPORT void wipe(void *start, size_t len);

INLINE uint32_t min_u32(uint32_t a, uint32_t b) { return a < b ? a : b; }

// Copies `in`, and fills the rest of `out` with zeros.
INLINE void copy_padded(uint8_t *out, uint32_t out_len, const uint8_t *in, uint32_t in_len) {
  __builtin_memcpy(out, in, in_len);
  __builtin_memset(out + in_len, 0, out_len - in_len);
}

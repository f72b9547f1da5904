// The nodes of BLAKE3's tree, and a batch of those that are hashed side by side.
#pragma once

#include "../vector.h"

enum { CHUNK_LEN = 1024, VALUE_LEN = 32 };

enum {
  CHUNK_START = 1,
  CHUNK_END = 2,
  PARENT = 4,
  ROOT = 8,
  KEYED_HASH = 16,
  DERIVE_KEY_CONTEXT = 32,
  DERIVE_KEY_MATERIAL = 64,
};

typedef struct {
  uint32_t words[8];
} chaining_value;

// The last four words of a compression's input.
enum { COUNTER_LOW, COUNTER_HIGH, LEN, FLAGS };

typedef struct {
  chaining_value h;
  u32x4 parameters; // Those of its next block, but LEN counts all the bytes that are left.
  const uint8_t *in;
  uint8_t *out;
} node;

#if defined(WIDE)
enum { LANES = 8 };
#elif defined(__wasm_simd128__)
enum { LANES = 4 };
#else
enum { LANES = 1 };
#endif

typedef struct {
  node nodes[LANES];
  uint32_t count;
  const chaining_value *key;
  uint32_t start_flags, end_flags; // A node's last block adds `end_flags`.
  uint32_t out_len;                // How much of each chaining value is written.
} batch;

#ifdef __wasm_simd128__
// Loads a row for `transpose`: four words from the first address.
OVERLOADED void load_row(u32x4 *row, const uint8_t *const from[], uint32_t at) {
  *row = LOAD(u32x4, from[0] + at);
}
#endif

#ifdef WIDE
// The high half is for the lane that is four further on.
OVERLOADED void load_row(u32x8 *row, const uint8_t *const from[], uint32_t at) {
  *row = pair_of(LOAD(u32x4, from[0] + at), LOAD(u32x4, from[4] + at));
}
#endif

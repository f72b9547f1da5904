// Hashes nodes of the tree side by side, one in each vector lane. A node is a chunk or a parent.
// They may differ in length: when one ends, the next takes its lane.
#pragma once

#include "compress.h"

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

typedef struct {
  node nodes[LANES];
  uint32_t count;
  const chaining_value *key;
  uint32_t start_flags, end_flags; // A node's last block adds `end_flags`.
  uint32_t out_len;                // How much of each chaining value is written.
} batch;

INLINE void copy_value(void *out, const void *in) {
  UNROLL for (int at = 0; at < VALUE_LEN; at += 16) {
    STORE(u32x4, (uint8_t *)out + at, LOAD(u32x4, (const uint8_t *)in + at));
  }
}

// `copy_padded` for one block. For so few bytes, loops beat the bulk memory instructions.
static void pad_block(uint8_t block[BLOCK_LEN], const uint8_t *in, uint32_t len) {
  uint32_t at = 0;
  UNROLL for (int i = 0; i < BLOCK_LEN; i += 16) STORE(u32x4, block + i, (u32x4){0});
  ROLLED for (; at + 16 <= len; at += 16) STORE(u32x4, block + at, LOAD(u32x4, in + at));
  ROLLED for (; at < len; at++) block[at] = in[at];
}

// Compresses a node's next `len` bytes, which are whole blocks.
static void compress_alone(node *n, uint32_t len, uint32_t end_flags) {
  u32x4 parameters = n->parameters;
  uint32_t lower[8];
  for (uint32_t at = 0; at < len; at += BLOCK_LEN) {
    uint32_t left = n->parameters[LEN] - at;
    parameters[LEN] = min_u32(left, BLOCK_LEN);
    if (left <= BLOCK_LEN) parameters[FLAGS] |= end_flags;
    compress(n->h.words, n->in + at, (const uint32_t *)&parameters, lower);
    parameters[FLAGS] &= ~CHUNK_START;
  }
}

#ifdef __wasm_simd128__

// `out[i]` becomes word i of w, x, y and z.
INLINE void transpose(u32x4 out[4], u32x4 w, u32x4 x, u32x4 y, u32x4 z) {
  u32x4 pairs[4] = {
      __builtin_shufflevector(w, x, 0, 4, 1, 5), __builtin_shufflevector(y, z, 0, 4, 1, 5),
      __builtin_shufflevector(w, x, 2, 6, 3, 7), __builtin_shufflevector(y, z, 2, 6, 3, 7)};
  UNROLL for (int i = 0; i < 4; i += 2) {
    out[i] = __builtin_shufflevector(pairs[i], pairs[i + 1], 0, 1, 4, 5);
    out[i + 1] = __builtin_shufflevector(pairs[i], pairs[i + 1], 2, 3, 6, 7);
  }
}

// Loads `words` words from each of four addresses into the lanes of `out`.
INLINE void load_lanes(lanes *out, int words, const void *w, const void *x, const void *y,
                       const void *z) {
#define ROW(start) LOAD(u32x4, (const uint8_t *)start + 4 * i)
  UNROLL for (int i = 0; i < words; i += 4) transpose(out + i, ROW(w), ROW(x), ROW(y), ROW(z));
}

// Stores each lane's eight words, `gap` bytes after those of the lane before.
INLINE void store_lanes(void *out, uint32_t gap, const lanes in[8]) {
  UNROLL for (int i = 0; i < 8; i += 4) {
    u32x4 rows[4];
    transpose(rows, in[i], in[i + 1], in[i + 2], in[i + 3]);
    UNROLL for (int j = 0; j < 4; j++) STORE(u32x4, (uint8_t *)out + j * gap + 4 * i, rows[j]);
  }
}

// Compresses the next `len` bytes of every node. A lane without one repeats the first.
NOINLINE static void compress_together(batch *b, uint32_t len) {
  const node *w = b->nodes, *x = w + 1, *y = b->count > 2 ? w + 2 : w,
             *z = b->count > 3 ? w + 3 : w;
  lanes h[8], m[16], parameters[4], lower[8];
  load_lanes(h, 8, &w->h, &x->h, &y->h, &z->h);
  load_lanes(parameters, 4, &w->parameters, &x->parameters, &y->parameters, &z->parameters);
  lanes left = parameters[LEN];
  parameters[LEN] = (lanes){0} + BLOCK_LEN;
  for (uint32_t at = 0; at < len; at += BLOCK_LEN) {
    if (at + BLOCK_LEN == len) {
      lanes is_last = (lanes)(left <= len);
      parameters[LEN] -= is_last & (len - left);
      parameters[FLAGS] |= is_last & b->end_flags;
    }
    load_lanes(m, 16, w->in + at, x->in + at, y->in + at, z->in + at);
    compress_lanes(h, m, parameters, lower);
    parameters[FLAGS] &= ~(uint32_t)CHUNK_START;
  }
  store_lanes(&b->nodes->h, sizeof(node), h);
}

#endif

// Compresses until a node ends or comes to a short block. Those that end are written and dropped.
static void advance(batch *b) {
  uint8_t short_blocks[LANES][BLOCK_LEN];
  uint32_t len = CHUNK_LEN, kept = 0;
  ROLLED for (uint32_t i = 0; i < b->count; i++) {
    node *n = &b->nodes[i];
    uint32_t left = n->parameters[LEN];
    if (left < BLOCK_LEN) pad_block(short_blocks[i], n->in, left), n->in = short_blocks[i];
    len = min_u32(len, left < BLOCK_LEN ? BLOCK_LEN : left - left % BLOCK_LEN);
  }

  if (b->count == 1) compress_alone(b->nodes, len, b->end_flags);
#ifdef __wasm_simd128__
  else compress_together(b, len);
#endif

  ROLLED for (node *n = b->nodes; n < b->nodes + b->count; n++) {
    if (n->parameters[LEN] > len) {
      node *moved = &b->nodes[kept++];
      copy_value(&moved->h, &n->h);
      moved->parameters = (n->parameters - (u32x4){0, 0, len, 0}) & ~(u32x4){0, 0, 0, CHUNK_START};
      moved->in = n->in + len, moved->out = n->out;
    } else if (b->out_len == VALUE_LEN) {
      copy_value(n->out, &n->h);
    } else {
      __builtin_memcpy(n->out, &n->h, b->out_len);
    }
  }
  b->count = kept;
}

INLINE void batch_start(batch *b, const chaining_value *key, uint32_t start_flags,
                        uint32_t end_flags, uint32_t out_len) {
  b->count = 0, b->key = key, b->out_len = out_len;
  b->start_flags = start_flags, b->end_flags = end_flags;
}

// The node has at most CHUNK_LEN bytes. Its chaining value is in `out` after `batch_finish`, and
// is not written before the node has been read.
INLINE void batch_add(batch *b, const void *in, uint32_t len, uint64_t counter, void *out) {
  node *n = &b->nodes[b->count++];
  copy_value(&n->h, b->key);
  n->parameters = (u32x4){counter, counter >> 32, len, b->start_flags};
  n->in = in, n->out = out;
  while (b->count == LANES) advance(b);
}

INLINE void batch_finish(batch *b) {
  while (b->count > 0) advance(b);
}

// Hashes nodes of the tree side by side, one in each vector lane. A node is a chunk or a parent.
// They may differ in length: when one ends, the next takes its lane.
#pragma once

#include "compress.h"
#include "node.h"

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
#define TOGETHER_LANES u32x4
#define COMPRESS_TOGETHER compress_up_to_four
#include "together.h"
#endif

#ifdef WIDE
#define TOGETHER_LANES u32x8
#define COMPRESS_TOGETHER compress_up_to_eight
#include "together.h"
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
#ifdef WIDE
  else if (b->count > 4) compress_up_to_eight(b, len);
#endif
#ifdef __wasm_simd128__
  else compress_up_to_four(b, len);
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

// What KangarooTwelve and ParallelHash share: the input is cut into leaves of one length, and a
// root sponge absorbs a chaining value of each. With SIMD128, whole leaves are hashed side by side,
// one in each vector lane.
#pragma once

#include "sponge.h"

typedef struct {
  sponge root, leaf;
  uint32_t leaf_len;
  uint8_t leaf_suffix;
  uint64_t position; // Bytes given to the leaves so far.
} tree;

enum { MIN_RATE = 136, MAX_RATE = 168, MAX_CHAINING_LEN = 64 };

// As long as the capacity.
INLINE uint32_t chaining_len(const sponge *s) { return 200 - s->rate; }

// The tree whose leaves have had `position` bytes, and whose root had `root_prefix_len` before
// them.
INLINE tree tree_at(uint64_t root_lanes[25], uint64_t leaf_lanes[25], const hash_config *config,
                    uint32_t leaf_len, uint8_t leaf_suffix, uint32_t root_prefix_len,
                    uint64_t position) {
  sponge leaf = sponge_at(leaf_lanes, config, position % leaf_len);
  uint64_t root_position = root_prefix_len + position / leaf_len % leaf.rate * chaining_len(&leaf);
  return (tree){sponge_at(root_lanes, config, root_position), leaf, leaf_len, leaf_suffix,
                position};
}

// Writes the chaining value of the current leaf, and starts the next.
static void end_leaf(tree *t, uint8_t *out) {
  sponge_pad(&t->leaf, t->leaf_suffix);
  sponge_squeeze(&t->leaf, out, chaining_len(&t->leaf));
  __builtin_memset(t->leaf.lanes, 0, 200);
  t->leaf.at = 0;
}

// LEAVES are hashed at a time. `gather` gives each lane the word at `at` in its block.
#ifdef WIDE

typedef u64x4 lanes;
enum { LEAVES = 4 };

// V8 cannot fuse a load into a lane, which Clang would make of this.
INLINE lanes gather(const uint8_t *const blocks[LEAVES], int at) {
  lanes even = {LOAD(uint64_t, blocks[0] + at), 0, LOAD(uint64_t, blocks[2] + at), 0};
  lanes odd = {LOAD(uint64_t, blocks[1] + at), 0, LOAD(uint64_t, blocks[3] + at), 0};
  return __builtin_shufflevector(in_order(even), in_order(odd), 0, 4, 2, 6);
}

#else

typedef u64x2 lanes;
enum { LEAVES = 2 };

INLINE lanes gather(const uint8_t *const blocks[LEAVES], int at) {
  return (lanes){LOAD(uint64_t, blocks[0] + at), LOAD(uint64_t, blocks[1] + at)};
}

#endif

#ifdef __wasm_simd128__

#define KECCAK_LANE lanes
#include "permutation.h"

// Adds a block of each leaf, in the pass that also finds the parities, and permutes. The blocks lie
// `gap` bytes apart. A lane without one repeats the last.
NOINLINE static void absorb_leaves(volatile lanes state[25], const sponge *shape, const uint8_t *in,
                                   uint32_t gap, uint32_t count) {
  const uint8_t *blocks[LEAVES];
  UNROLL for (int i = 0; i < LEAVES; i++) blocks[i] = in + min_u32(i, count - 1) * gap;
  lanes c[5] = {0};
#define ADD_LANE(i) (state[i] = state[i] ^ gather(blocks, 8 * (i)))
  if (shape->rate == MAX_RATE) UNROLL for (int i = MIN_RATE / 8; i < MAX_RATE / 8; i++) ADD_LANE(i);
  UNROLL for (int i = 0; i < 25; i++) {
    c[i % 5] = in_order(c[i % 5] ^ (i < MIN_RATE / 8 ? ADD_LANE(i) : state[i]));
  }
  keccak_rounds(state, c, shape->rounds);
}

// Writes the chaining values of `count` whole leaves: from 2 to LEAVES, which is all that the
// buffers hold.
static void hash_whole_leaves(tree *t, const uint8_t *in, uint32_t count, uint8_t *out) {
  uint32_t rate = t->leaf.rate, out_len = chaining_len(&t->leaf), at = 0;
  LARGE lanes state[25];
  __builtin_memset(state, 0, sizeof state);
  for (; t->leaf_len - at >= rate; at += rate)
    absorb_leaves(state, &t->leaf, in + at, t->leaf_len, count);

  LARGE uint8_t last[LEAVES][MAX_RATE];
  ROLLED for (uint32_t i = 0; i < count; i++) {
    copy_padded(last[i], rate, in + i * t->leaf_len + at, t->leaf_len - at);
    last[i][t->leaf_len - at] = t->leaf_suffix;
    last[i][rate - 1] ^= 0x80;
  }
  absorb_leaves(state, &t->leaf, last[0], MAX_RATE, count);

  ROLLED for (uint32_t at = 0; at < out_len; at += 8) {
    UNROLL for (uint32_t i = 0; i < LEAVES; i++) {
      if (i < count) STORE(uint64_t, out + i * out_len + at, state[at / 8][i]);
    }
  }
  WIPE_LARGE(state);
  WIPE_LARGE(last);
}

#else

static void hash_whole_leaves(tree *t, const uint8_t *in, uint32_t count, uint8_t *out) {
  for (uint32_t i = 0; i < count; i++) {
    sponge_absorb(&t->leaf, in + i * t->leaf_len, t->leaf_len);
    end_leaf(t, out + i * chaining_len(&t->leaf));
  }
}

#endif

static void pass_leaf_to_root(tree *t) {
  uint8_t value[MAX_CHAINING_LEN];
  end_leaf(t, value);
  sponge_absorb(&t->root, value, chaining_len(&t->root));
}

static void tree_absorb(tree *t, const uint8_t *in, uint32_t len) {
  for (uint32_t taken; len > 0; in += taken, len -= taken, t->position += taken) {
    uint32_t room = t->leaf_len - (uint32_t)(t->position % t->leaf_len);
    if (room == t->leaf_len && len / 2 >= t->leaf_len) {
      uint8_t values[LEAVES * MAX_CHAINING_LEN];
      uint32_t count = LEAVES > 2 ? min_u32(len / t->leaf_len, LEAVES) : 2;
      hash_whole_leaves(t, in, count, values);
      sponge_absorb(&t->root, values, count * chaining_len(&t->root));
      taken = count * t->leaf_len;
    } else {
      taken = min_u32(room, len);
      sponge_absorb(&t->leaf, in, taken);
      if (taken == room) pass_leaf_to_root(t);
    }
  }
}

// Ends a last, short leaf, and returns the number of leaves.
INLINE uint64_t tree_finish(tree *t) {
  if (t->position % t->leaf_len > 0) pass_leaf_to_root(t);
  return (t->position + t->leaf_len - 1) / t->leaf_len;
}

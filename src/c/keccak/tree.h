// What KangarooTwelve and ParallelHash share: the input is cut into leaves of one length, and a
// root sponge absorbs a chaining value of each. With SIMD128, whole leaves are hashed two at a
// time.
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

#ifdef __wasm_simd128__

#define KECCAK_LANE u64x2
#include "permutation.h"

// Adds a block of each leaf, in the pass that also finds the parities, and permutes.
NOINLINE static void absorb_two(volatile u64x2 state[25], const sponge *shape, const uint8_t *first,
                                const uint8_t *second) {
  u64x2 c[5] = {0};
#define ADD_LANE(i)                                                                                \
  (state[i] = state[i] ^ (u64x2){LOAD(uint64_t, first + 8 * (i)), LOAD(uint64_t, second + 8 * (i))})
  if (shape->rate == MAX_RATE) UNROLL for (int i = MIN_RATE / 8; i < MAX_RATE / 8; i++) ADD_LANE(i);
  UNROLL for (int i = 0; i < 25; i++) {
    c[i % 5] = in_order(c[i % 5] ^ (i < MIN_RATE / 8 ? ADD_LANE(i) : state[i]));
  }
  keccak_rounds(state, c, shape->rounds);
}

// Writes the chaining values of two whole leaves.
static void hash_two_leaves(tree *t, const uint8_t *in, uint8_t *out) {
  uint32_t rate = t->leaf.rate, out_len = chaining_len(&t->leaf), at = 0;
  u64x2 lanes[25] = {0};
  for (; t->leaf_len - at >= rate; at += rate)
    absorb_two(lanes, &t->leaf, in + at, in + t->leaf_len + at);

  uint8_t last[2][MAX_RATE];
  ROLLED for (int i = 0; i < 2; i++) {
    copy_padded(last[i], rate, in + i * t->leaf_len + at, t->leaf_len - at);
    last[i][t->leaf_len - at] = t->leaf_suffix;
    last[i][rate - 1] ^= 0x80;
  }
  absorb_two(lanes, &t->leaf, last[0], last[1]);

  ROLLED for (uint32_t i = 0; i < out_len; i += 8) {
    STORE(uint64_t, out + i, lanes[i / 8][0]);
    STORE(uint64_t, out + out_len + i, lanes[i / 8][1]);
  }
}

#else

static void hash_two_leaves(tree *t, const uint8_t *in, uint8_t *out) {
  for (int i = 0; i < 2; i++) {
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
      uint8_t values[2 * MAX_CHAINING_LEN];
      hash_two_leaves(t, in, values);
      sponge_absorb(&t->root, values, 2 * chaining_len(&t->root));
      taken = 2 * t->leaf_len;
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

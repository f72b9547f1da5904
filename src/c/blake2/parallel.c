// BLAKE2bp and BLAKE2sp: the message is dealt out, a block at a time, to 4 or 8 leaves, which fill
// the SIMD lanes. A turn gives each leaf one block. The caller holds a turn back until the last
// leaf has a byte of the next one, since each leaf's last block is flagged.
#include "../hash.h"

#ifdef __wasm_simd128__
#if WORD_BITS == 64
#define BLAKE2_LANES u64x2
#else
#define BLAKE2_LANES u32x4
#endif
#endif
#include "compress_words.h"

enum { KEY };
enum { TURN_LEN = 512, LEAVES = TURN_LEN / BLOCK_LEN, LANES = sizeof(lanes) / sizeof(word) };

struct hash_state {
  word leaves[LEAVES][8];
  word root[8];
};

// Lane j of `out[i]` becomes word i of the row at `in + j * gap`.
INLINE void load_lanes(lanes *out, int words, const void *in, uint32_t gap) {
  UNROLL for (int i = 0; i < words; i += LANES) {
    lanes r[LANES];
    UNROLL for (int j = 0; j < LANES; j++) {
      r[j] = LOAD(lanes, (const uint8_t *)in + j * gap + i * sizeof(word));
    }
#if !defined(BLAKE2_LANES)
    out[i] = r[0];
#elif WORD_BITS == 64
    out[i] = __builtin_shufflevector(r[0], r[1], 0, 2);
    out[i + 1] = __builtin_shufflevector(r[0], r[1], 1, 3);
#else
    transpose(r);
    UNROLL for (int j = 0; j < LANES; j++) out[i + j] = r[j];
#endif
  }
}

// Compresses `turns` blocks for each of `nodes` neighbouring nodes: as many as there are lanes, or
// one, which then runs in every lane. `count` is that of the first block.
static void compress_nodes(word (*chains)[8], int nodes, const uint8_t *in, uint32_t turns,
                           uint64_t count, block_kind kind) {
  lanes h[8], m[16];
  load_lanes(h, 8, chains, nodes > 1 ? CHAIN_LEN : 0);
  for (uint32_t turn = 0; turn < turns; turn++) {
    load_lanes(m, 16, in + turn * TURN_LEN, nodes > 1 ? BLOCK_LEN : 0);
    compress(h, m, count + turn * BLOCK_LEN, kind);
  }
  ROLLED for (int node = 0; node < nodes; node++) {
    UNROLL for (int i = 0; i < 8; i++) chains[node][i] = ((word *)&h[i])[node];
  }
}

static void start_node(word h[8], const hash_config *config, uint8_t offset, uint8_t depth) {
  start_chain(h, config->out_len, config->options[KEY].value);
  uint8_t *parameters = (uint8_t *)h;
  int depth_at = WORD_BITS == 64 ? 16 : 14;
  parameters[2] ^= 1 ^ LEAVES; // Fanout and depth, in place of the sequential 1 and 1.
  parameters[3] ^= 1 ^ 2;
  parameters[8] ^= offset;
  parameters[depth_at] ^= depth;
  parameters[depth_at + 1] ^= CHAIN_LEN; // Inner length.
}

uint32_t hash_init(hash_state *s, const hash_config *config, uint8_t *prefix) {
  hash_option key = config->options[KEY];
  start_node(s->root, config, 0, 1);
  ROLLED for (int leaf = 0; leaf < LEAVES; leaf++) {
    start_node(s->leaves[leaf], config, leaf, 0);
    if (key.value > 0) copy_padded(prefix + leaf * BLOCK_LEN, BLOCK_LEN, key.bytes, key.value);
  }
  return key.value > 0 ? TURN_LEN : 0;
}

void hash_absorb(hash_state *s, UNUSED const hash_config *config, hash_position position,
                 uint8_t *in, uint32_t len) {
  uint64_t count = (uint64_t)position / LEAVES + BLOCK_LEN;
  ROLLED for (int leaf = 0; leaf < LEAVES; leaf += LANES) {
    compress_nodes(s->leaves + leaf, LANES, in + leaf * BLOCK_LEN, len / TURN_LEN, count,
                   MORE_FOLLOWS);
  }
}

// Finishes one node on its blocks of `in`, which lie `gap` apart from `at` on.
static void finish_node(word h[8], const uint8_t *in, uint32_t len, uint32_t at, uint32_t gap,
                        uint64_t count, int is_last_node) {
  for (; at + gap < len; at += gap) {
    compress_nodes((word(*)[8])h, 1, in + at, 1, count += BLOCK_LEN, MORE_FOLLOWS);
  }
  count += at < len ? min_u32(len - at, BLOCK_LEN) : 0;
  compress_nodes((word(*)[8])h, 1, in + at, 1, count,
                 is_last_node ? LAST_BLOCK_OF_LAST_NODE : LAST_BLOCK);
}

void hash_finish(hash_state *s, UNUSED const hash_config *config, hash_position position,
                 uint8_t *tail, uint32_t len) {
  __builtin_memset(tail + len, 0, TURN_LEN);
  ROLLED for (int leaf = 0; leaf < LEAVES; leaf++) {
    finish_node(s->leaves[leaf], tail, len, leaf * BLOCK_LEN, TURN_LEN, (uint64_t)position / LEAVES,
                leaf == LEAVES - 1);
  }
  finish_node(s->root, (const uint8_t *)s->leaves, sizeof s->leaves, 0, BLOCK_LEN, 0, 1);
}

void hash_squeeze(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                  uint8_t *out, UNUSED uint32_t len) {
  __builtin_memcpy(out, s->root, sizeof s->root);
}

// Skein, version 1.3 of the specification, with key, personalization, nonce and tree mode.
// The last block is flagged in the tweak, so the caller holds a full block back until more arrives.
// A tree's nodes need no such wait: while the message goes on, so does every level above it.
#include "../hash.h"
#include "threefish.h"

enum { KEY, PERSONALIZATION, NONCE, TREE };

typedef enum {
  TYPE_KEY = 0,
  TYPE_CONFIGURATION = 4,
  TYPE_PERSONALIZATION = 8,
  TYPE_NONCE = 20,
  TYPE_MESSAGE = 48,
  TYPE_OUTPUT = 63,
} block_type;

// The bytes of the `tree` option, and of the configuration. All zero without a tree.
typedef struct {
  uint8_t leaf, fan_out, max_height, unused;
} tree_shape;

struct hash_state {
  uint64_t g[WORDS];
  // The current node of each level from 1 up, as many as the tree can have. src/ts says how many.
  uint64_t levels[][WORDS];
};

INLINE uint64_t tweak_flags(block_type type, uint64_t level, uint64_t is_first, uint64_t is_last) {
  return level << 48 | (uint64_t)type << 56 | is_first * FIRST_BLOCK | is_last << 63;
}

// UBI of a whole string. An empty option is left out.
static void ubi(uint64_t chain[WORDS], block_type type, hash_option data) {
  for (uint32_t at = 0, end; at < data.value; at = end) {
    uint8_t block[BLOCK_LEN];
    end = min_u32(at + BLOCK_LEN, data.value);
    copy_padded(block, BLOCK_LEN, data.bytes + at, end - at);
    ubi_blocks(chain, block, 1, end, tweak_flags(type, 0, at == 0, end == data.value));
  }
}

uint32_t hash_init(hash_state *s, const hash_config *config, UNUSED uint8_t *prefix) {
  // "SHA3", and version 1.
  uint64_t configuration[4] = {0x133414853, 8 * (uint64_t)config->out_len,
                               config->options[TREE].value};
  ubi(s->g, TYPE_KEY, config->options[KEY]);
  ubi(s->g, TYPE_CONFIGURATION,
      (hash_option){(const uint8_t *)configuration, sizeof configuration});
  ubi(s->g, TYPE_PERSONALIZATION, config->options[PERSONALIZATION]);
  ubi(s->g, TYPE_NONCE, config->options[NONCE]);
  return 0;
}

INLINE tree_shape tree_of(const hash_config *config) {
  return LOAD(tree_shape, &config->options[TREE].value);
}

// Takes block number `index` of the message, which has `len` bytes. A node that it completes is the
// next block of the level above.
static void absorb_in_tree(hash_state *s, tree_shape tree, uint64_t index, const uint8_t *block,
                           uint32_t len, int is_final) {
  for (uint32_t level = 1;; level++) {
    // A node has 2^exponent blocks. No message has 2^63.
    uint32_t exponent =
        level == tree.max_height ? 63 : min_u32(level == 1 ? tree.leaf : tree.fan_out, 63);
    uint64_t *chain = s->levels[level - 1], node = index >> exponent;
    int is_first = index == node << exponent, is_last = is_final || (index + 1) >> exponent != node;

    if (is_first) __builtin_memcpy(chain, s->g, BLOCK_LEN);
    ubi_blocks(chain, block, 1, index * BLOCK_LEN + len,
               tweak_flags(TYPE_MESSAGE, level, is_first, is_last));
    if (!is_last) return;
    if (is_final && node == 0) {
      __builtin_memcpy(s->g, chain, BLOCK_LEN);
      return;
    }
    index = node, block = (const uint8_t *)chain, len = BLOCK_LEN;
  }
}

void hash_absorb(hash_state *s, const hash_config *config, hash_position position, uint8_t *in,
                 uint32_t len) {
  tree_shape tree = tree_of(config);
  uint64_t before = (uint64_t)position;
  if (tree.max_height == 0) {
    ubi_blocks(s->g, in, len / BLOCK_LEN, before + BLOCK_LEN,
               tweak_flags(TYPE_MESSAGE, 0, before == 0, 0));
  } else {
    for (uint32_t at = 0; at < len; at += BLOCK_LEN)
      absorb_in_tree(s, tree, (before + at) / BLOCK_LEN, in + at, BLOCK_LEN, 0);
  }
}

void hash_finish(hash_state *s, const hash_config *config, hash_position position, uint8_t *tail,
                 uint32_t len) {
  tree_shape tree = tree_of(config);
  uint64_t before = (uint64_t)position;
  __builtin_memset(tail + len, 0, BLOCK_LEN - len);
  if (tree.max_height == 0) {
    ubi_blocks(s->g, tail, 1, before + len, tweak_flags(TYPE_MESSAGE, 0, before == 0, 1));
  } else {
    absorb_in_tree(s, tree, before / BLOCK_LEN, tail, len, 1);
  }
}

// Every block of output starts from the same chain, and has its number as the message.
void hash_squeeze(hash_state *s, UNUSED const hash_config *config, hash_position position,
                  uint8_t *out, uint32_t len) {
  uint64_t counter = (uint64_t)position / BLOCK_LEN;
  for (uint32_t at = 0; at < len; at += BLOCK_LEN, counter++) {
    uint64_t chain[WORDS];
    __builtin_memcpy(chain, s->g, BLOCK_LEN);
    ubi(chain, TYPE_OUTPUT, (hash_option){(const uint8_t *)&counter, sizeof counter});
    __builtin_memcpy(out + at, chain, BLOCK_LEN);
  }
}

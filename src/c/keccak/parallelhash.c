// ParallelHash and ParallelHashXOF of NIST SP 800-185 section 6.
// No branch or address depends on the message.
#include "sp800_185.h"
#include "tree.h"

enum { IS_XOF = OWN_CONSTANT };
enum { BLOCK_SIZE, CUSTOMIZATION };

struct hash_state {
  uint64_t root[25];
  uint64_t leaf[25]; // A leaf may be longer than a stride.
};

INLINE tree resume(hash_state *s, const hash_config *config, hash_position position) {
  uint32_t block_size = config->options[BLOCK_SIZE].value;
  uint32_t prefix_len = encode_integer(block_size, 1, COUNT_FIRST).len;
  // Between leaves these are zero, unless the state was forged. Pairs of leaves would ignore them.
  if ((uint64_t)position % block_size == 0) __builtin_memset(s->leaf, 0, sizeof s->leaf);
  return tree_at(s->root, s->leaf, config, block_size, SHAKE_SUFFIX, prefix_len,
                 (uint64_t)position);
}

uint32_t hash_init(hash_state *s, const hash_config *config, UNUSED uint8_t *prefix) {
  sponge root = sponge_at(s->root, config, 0);
  start_cshake(&root, FUNCTION_NAME("ParallelHash"), config->options[CUSTOMIZATION]);
  absorb_integer(&root, config->options[BLOCK_SIZE].value, COUNT_FIRST);
  return 0;
}

void hash_absorb(hash_state *s, const hash_config *config, hash_position position, uint8_t *in,
                 uint32_t len) {
  tree t = resume(s, config, position);
  tree_absorb(&t, in, len);
}

void hash_finish(hash_state *s, const hash_config *config, hash_position position, uint8_t *tail,
                 uint32_t len) {
  tree t = resume(s, config, position);
  tree_absorb(&t, tail, len);
  absorb_integer(&t.root, tree_finish(&t), COUNT_LAST);
  absorb_output_length(&t.root, config, config->constants[IS_XOF]);
  sponge_pad(&t.root, CSHAKE_SUFFIX);
}

// Only for a block size that divides a span. A leaf depends neither on the state nor on its place.
uint32_t hash_leaves(UNUSED const hash_state *s, const hash_config *config,
                     UNUSED hash_position position, uint8_t *span) {
  hash_state blank = {0};
  tree t = resume(&blank, config, 0);
  uint32_t leaves = HASH_SPAN / t.leaf_len, value_len = chaining_len(&t.leaf);
  if (leaves == 1) {
    sponge_absorb(&t.leaf, span, HASH_SPAN);
    end_leaf(&t, span);
  }
  for (uint32_t i = 0; i + 1 < leaves; i += 2)
    hash_whole_leaves(&t, span + i * t.leaf_len, 2, span + i * value_len);
  return leaves * value_len;
}

void hash_join(hash_state *s, const hash_config *config, hash_position position,
               const uint8_t *values, uint32_t len) {
  tree t = resume(s, config, position);
  sponge_absorb(&t.root, values, len);
}

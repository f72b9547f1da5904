// KT128, KT256 and HopMAC of RFC 9861, and MarsupilamiFourteen, which is KT256 with 14 rounds.
// A stride is two chunks, so that leaves come in pairs however the caller's input is cut.
#include "tree.h"

enum { IS_HOPMAC = OWN_CONSTANT };
enum { CUSTOMIZATION, KEY };
enum { CHUNK_LEN = 8192, SINGLE_NODE_SUFFIX = 0x07, LEAF_SUFFIX = 0x0B, FINAL_NODE_SUFFIX = 0x06 };

// In the final node, between the first chunk and the chaining values.
static const uint8_t MARKER[8] = {0x03};

struct hash_state {
  uint64_t final_node[25];
};

typedef struct {
  tree tree;
  uint32_t first_chunk_room;
  uint64_t leaf_lanes[25];
} kangaroo;

NOINLINE static void resume(kangaroo *k, hash_state *s, const hash_config *config,
                            uint64_t position) {
  uint32_t in_first_chunk = position > 0 ? CHUNK_LEN : 0;
  uint32_t prefix_len = position > 0 ? CHUNK_LEN + sizeof MARKER : 0;
  __builtin_memset(k->leaf_lanes, 0, sizeof k->leaf_lanes);
  k->first_chunk_room = CHUNK_LEN - in_first_chunk;
  k->tree = tree_at(s->final_node, k->leaf_lanes, config, CHUNK_LEN, LEAF_SUFFIX, prefix_len,
                    position - in_first_chunk);
}

// More of S, which is the message, the customization and the length of that.
static void absorb(kangaroo *k, const uint8_t *in, uint32_t len) {
  uint32_t direct = min_u32(k->first_chunk_room, len);
  sponge_absorb(&k->tree.root, in, direct);
  k->first_chunk_room -= direct;
  if (direct == len) return;
  if (k->tree.position == 0) sponge_absorb(&k->tree.root, MARKER, sizeof MARKER);
  tree_absorb(&k->tree, in + direct, len - direct);
}

static void finish(kangaroo *k, const uint8_t *customization, uint32_t customization_len) {
  sponge *final_node = &k->tree.root;
  encoded_integer length = encode_integer(customization_len, 0, COUNT_LAST);
  absorb(k, customization, customization_len);
  absorb(k, length.bytes, length.len);

  uint64_t leaves = tree_finish(&k->tree);
  if (leaves > 0) {
    encoded_integer count = encode_integer(leaves, 0, COUNT_LAST);
    sponge_absorb(final_node, count.bytes, count.len);
    sponge_absorb(final_node, "\xFF\xFF", 2);
  }
  sponge_pad(final_node, leaves > 0 ? FINAL_NODE_SUFFIX : SINGLE_NODE_SUFFIX);
}

uint32_t hash_init(UNUSED hash_state *s, UNUSED const hash_config *config, UNUSED uint8_t *prefix) {
  return 0;
}

void hash_absorb(hash_state *s, const hash_config *config, hash_position position, uint8_t *in,
                 uint32_t len) {
  kangaroo k;
  resume(&k, s, config, (uint64_t)position);
  absorb(&k, in, len);
}

void hash_finish(hash_state *s, const hash_config *config, hash_position position, uint8_t *tail,
                 uint32_t len) {
  kangaroo k;
  resume(&k, s, config, (uint64_t)position);
  absorb(&k, tail, len);
  finish(&k, config->options[CUSTOMIZATION].bytes, config->options[CUSTOMIZATION].value);
  if (!config->constants[IS_HOPMAC]) return;

  // The outer hash has the key as its message, and the inner digest as its customization.
  uint32_t inner_len = chaining_len(&k.tree.root);
  sponge_squeeze(&k.tree.root, tail, inner_len);
  *s = (hash_state){0};
  resume(&k, s, config, 0);
  absorb(&k, config->options[KEY].bytes, config->options[KEY].value);
  finish(&k, tail, inner_len);
}

// A leaf depends neither on the state nor on its place.
uint32_t hash_leaves(UNUSED const hash_state *s, const hash_config *config,
                     UNUSED hash_position position, uint8_t *span) {
  kangaroo k;
  resume(&k, &(hash_state){0}, config, 0);
  uint32_t written = 0;
  for (uint32_t at = 0; at < HASH_SPAN;
       at += LEAVES * CHUNK_LEN, written += LEAVES * chaining_len(&k.tree.root)) {
    hash_whole_leaves(&k.tree, span + at, LEAVES, span + written);
  }
  return written;
}

void hash_join(hash_state *s, const hash_config *config, hash_position position,
               const uint8_t *values, uint32_t len) {
  kangaroo k;
  resume(&k, s, config, (uint64_t)position);
  sponge_absorb(&k.tree.root, values, len);
}

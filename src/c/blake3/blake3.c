// BLAKE3 in all three modes, as its authors' specification of 2020 defines it.
//
// The tree is built a level at a time, so that parents fill the lanes as chunks do. Nothing is held
// back for the root's flag: the state keeps both halves of its largest subtree, from which the root
// is made if the input ends there. No branch or address depends on the message or the key.
#include "../hash.h"
#include "batch.h"

// A context comes after one marker byte, since an empty context is not the same as none.
enum { KEY, CONTEXT };

// A node of level k covers 2^k chunks.
enum { STRIDE_LEVEL = 4 };
enum { STRIDE_CHUNKS = 1 << STRIDE_LEVEL, STRIDE_LEN = STRIDE_CHUNKS * CHUNK_LEN };

// Once the input has ended, the first four fields are the root's compression, bar its counter.
struct hash_state {
  chaining_value key;
  chaining_value block[2]; // The halves of the largest subtree.
  uint32_t block_len;      // 0 until the end.
  uint32_t flags;          // The mode's.
  // For each level from a stride's up, the subtree that waits for its right sibling, or zeros.
  // The caller gives room for 40, which is enough below 2^54 bytes.
  chaining_value waiting[];
};

// A state for a message of less than 2^32 bytes. It takes less stack, which every call must wipe.
typedef union {
  hash_state state;
  uint8_t room[sizeof(hash_state) + __builtin_ctzll((1ull << 32) / STRIDE_LEN) * VALUE_LEN];
} short_state;

INLINE uint32_t mode_of(const hash_state *s) {
  return s->flags & (KEYED_HASH | DERIVE_KEY_CONTEXT | DERIVE_KEY_MATERIAL);
}

// Writes a chaining value for each chunk of `in`, and returns how many. `first` numbers the first.
static uint32_t hash_chunks(const hash_state *s, uint64_t first, const uint8_t *in, uint32_t len,
                            uint8_t *out) {
  batch b;
  batch_start(&b, &s->key, mode_of(s) | CHUNK_START, CHUNK_END, VALUE_LEN);
  uint32_t i = 0;
  for (uint32_t at = 0; at < len; at += CHUNK_LEN, i++)
    batch_add(&b, in + at, min_u32(len - at, CHUNK_LEN), first + i, out + i * VALUE_LEN);
  batch_finish(&b);
  return i;
}

// `out` may overlap `children`, and begin up to one value after them.
static void hash_parents(const hash_state *s, const uint8_t *children, uint32_t count,
                         uint8_t *out) {
  batch b;
  batch_start(&b, &s->key, mode_of(s) | PARENT, 0, VALUE_LEN);
  for (uint32_t i = 0; i < count; i++)
    batch_add(&b, children + i * BLOCK_LEN, BLOCK_LEN, 0, out + i * VALUE_LEN);
  batch_finish(&b);
}

typedef enum { MORE_FOLLOWS, INPUT_ENDS } ending;

// Adds `count` nodes of a level that has had `before`, and makes every parent that it can. At the
// end of the input that leaves the root's children in `block`. It overwrites `values`, and the
// room for one more ahead of them.
static void add_nodes(hash_state *s, int level, uint64_t before, uint8_t *values, uint32_t count,
                      ending end) {
  for (; count > 0 || end == INPUT_ENDS; level++, before /= 2) {
    uint8_t *nodes = values;
    if (before % 2) {
      nodes -= VALUE_LEN, count++;
      copy_value(nodes, &s->waiting[level - STRIDE_LEVEL]);
      copy_value(&s->waiting[level - STRIDE_LEVEL], &(chaining_value){0});
    }
    int is_whole_level = before < 2;
    if (is_whole_level && count >= 2)
      copy_value(s->block, nodes), copy_value(s->block + 1, nodes + VALUE_LEN);
    if (is_whole_level && count <= 2 && end == INPUT_ENDS) return;

    uint32_t parents = count / 2;
    hash_parents(s, nodes, parents, values);
    if (count % 2) {
      const uint8_t *odd = nodes + (count - 1) * VALUE_LEN;
      if (end == INPUT_ENDS) copy_value(values + parents++ * VALUE_LEN, odd);
      else copy_value(&s->waiting[level - STRIDE_LEVEL], odd);
    }
    count = parents;
  }
}

// Adds a stride of input, or at the end up to one.
NOINLINE static void add_stride(hash_state *s, uint64_t position, const uint8_t *in, uint32_t len,
                                ending end) {
  uint8_t room[(1 + STRIDE_CHUNKS) * VALUE_LEN], *values = room + VALUE_LEN;
  uint64_t first = position / CHUNK_LEN;
  add_nodes(s, 0, first, values, hash_chunks(s, first, in, len, values), end);
}

// The root of a lone chunk is its last block.
static void finish_lone_chunk(hash_state *s, const uint8_t *in, uint32_t len) {
  uint32_t leading = len > 0 ? (len - 1) / BLOCK_LEN * BLOCK_LEN : 0;
  node chunk;
  copy_value(&chunk.h, &s->key);
  chunk.parameters = (u32x4){0, 0, len, mode_of(s) | CHUNK_START};
  chunk.in = in;
  compress_alone(&chunk, leading, 0);

  copy_value(&s->key, &chunk.h);
  pad_block((uint8_t *)s->block, in + leading, len - leading);
  s->block_len = len - leading;
  s->flags = mode_of(s) | (leading > 0 ? 0 : CHUNK_START) | CHUNK_END | ROOT;
}

static void finish(hash_state *s, uint64_t position, const uint8_t *tail, uint32_t len) {
  if (position == 0 && len <= CHUNK_LEN) return finish_lone_chunk(s, tail, len);
  add_stride(s, position, tail, len, INPUT_ENDS);
  s->block_len = BLOCK_LEN;
  s->flags = mode_of(s) | PARENT | ROOT;
}

// Writes block number `counter` of the output.
static void write_block(const hash_state *s, uint64_t counter, uint8_t *out) {
  uint32_t h[8], lower[8];
  u32x4 parameters = {counter, counter >> 32, s->block_len, s->flags};
  copy_value(h, &s->key);
  compress(h, s->block, (const uint32_t *)&parameters, lower);
  copy_value(out, h);
  UNROLL for (int i = 0; i < 8; i += 4) {
    STORE(u32x4, out + VALUE_LEN + 4 * i, LOAD(u32x4, lower + i) ^ LOAD(u32x4, s->key.words + i));
  }
}

#ifdef __wasm_simd128__

// The same for four blocks in a row.
static void write_four_blocks(const hash_state *s, uint64_t counter, uint8_t *out) {
  u32x4 h[8], m[16], lower[8], zero = {0};
  u32x4 low = (uint32_t)counter + (u32x4){0, 1, 2, 3},
        carries = (u32x4)(low < (uint32_t)counter) & 1;
  u32x4 parameters[4] = {low, carries + (uint32_t)(counter >> 32), zero + s->block_len,
                         zero + s->flags};
  UNROLL for (int i = 0; i < 8; i++) h[i] = zero + s->key.words[i];
  UNROLL for (int i = 0; i < 16; i++) m[i] = zero + s->block[i / 8].words[i % 8];
  compress_lanes(h, m, parameters, lower);
  UNROLL for (int i = 0; i < 8; i++) lower[i] ^= s->key.words[i];
  store_lanes(out, BLOCK_LEN, h);
  store_lanes(out + VALUE_LEN, BLOCK_LEN, lower);
}

#endif

// Writes up to a block of the hash of a whole message. It leaves `waiting` as zeros.
static void hash_whole(hash_state *s, const uint8_t *in, uint32_t len, void *out,
                       uint32_t out_len) {
  uint32_t at = 0;
  for (; len - at >= STRIDE_LEN; at += STRIDE_LEN)
    add_stride(s, at, in + at, STRIDE_LEN, MORE_FOLLOWS);
  finish(s, at, in + at, len - at);
  uint8_t block[BLOCK_LEN];
  write_block(s, 0, block);
  __builtin_memcpy(out, block, out_len);
}

uint32_t hash_init(hash_state *s, const hash_config *config, UNUSED uint8_t *prefix) {
  hash_option key = config->options[KEY], context = config->options[CONTEXT];
  UNROLL for (int i = 0; i < 8; i++) s->key.words[i] = iv(i);
  if (key.value > 0) {
    copy_value(&s->key, key.bytes);
    s->flags = KEYED_HASH;
  } else if (context.value > 0) {
    s->flags = DERIVE_KEY_CONTEXT;
    hash_whole(s, context.bytes + 1, context.value - 1, &s->key, VALUE_LEN);
    __builtin_memset(s->block, 0, sizeof s->block);
    s->block_len = 0;
    s->flags = DERIVE_KEY_MATERIAL;
  }
  return 0;
}

// The chaining values go over the input. Whole chunks end in order, so it has been read by then.
void hash_absorb(hash_state *s, UNUSED const hash_config *config, hash_position position,
                 uint8_t *in, uint32_t len) {
  uint64_t first = (uint64_t)position / CHUNK_LEN;
  uint8_t *values = in + VALUE_LEN;
  add_nodes(s, 0, first, values, hash_chunks(s, first, in, len, values), MORE_FOLLOWS);
}

void hash_finish(hash_state *s, UNUSED const hash_config *config, hash_position position,
                 uint8_t *tail, uint32_t len) {
  finish(s, (uint64_t)position, tail, len);
}

// Writes whole blocks, and then drops the bytes that come before `position`.
void hash_squeeze(hash_state *s, UNUSED const hash_config *config, hash_position position,
                  uint8_t *out, uint32_t len) {
  uint64_t first = (uint64_t)position / BLOCK_LEN;
  uint32_t skipped = (uint64_t)position % BLOCK_LEN, end = skipped + len, at = 0;
#ifdef __wasm_simd128__
  for (; at + BLOCK_LEN < end; at += 4 * BLOCK_LEN)
    write_four_blocks(s, first + at / BLOCK_LEN, out + at);
#endif
  for (; at < end; at += BLOCK_LEN) write_block(s, first + at / BLOCK_LEN, out + at);
  if (skipped > 0) __builtin_memmove(out, out + skipped, len);
}

// A span gives a value for each stride. Further levels would leave lanes empty.
uint32_t hash_leaves(const hash_state *s, UNUSED const hash_config *config, hash_position position,
                     uint8_t *span) {
  uint32_t count = hash_chunks(s, (uint64_t)position / CHUNK_LEN, span, HASH_SPAN, span);
  ROLLED for (int level = 0; level < STRIDE_LEVEL; level++) hash_parents(s, span, count /= 2, span);
  return count * VALUE_LEN;
}

void hash_join(hash_state *s, UNUSED const hash_config *config, hash_position position,
               const uint8_t *values, uint32_t len) {
  uint8_t room[VALUE_LEN + HASH_MAX_SPAN_VALUES], *copy = room + VALUE_LEN;
  uint64_t first = (uint64_t)position / STRIDE_LEN;
  for (uint32_t at = 0, taken; at < len; at += taken) {
    taken = min_u32(len - at, HASH_MAX_SPAN_VALUES);
    __builtin_memcpy(copy, values + at, taken);
    add_nodes(s, STRIDE_LEVEL, first + at / VALUE_LEN, copy, taken / VALUE_LEN, MORE_FOLLOWS);
  }
}

// Messages of one chunk share the lanes. A longer one fills them with its own chunks.
uint32_t hash_many(const hash_state *s, const hash_config *config, const uint8_t *in,
                   const uint32_t *lens, uint32_t count, uint8_t *out) {
  uint32_t out_len = config->out_len;
  if (out_len > VALUE_LEN) return 0;
  LARGE batch b;
  batch_start(&b, &s->key, mode_of(s) | CHUNK_START, CHUNK_END | ROOT, out_len);
  for (uint32_t i = 0; i < count; in += lens[i++], out += out_len) {
    if (lens[i] <= CHUNK_LEN) {
      batch_add(&b, in, lens[i], 0, out);
    } else {
      LARGE short_state own;
      own.state = *s;
      hash_whole(&own.state, in, lens[i], out, out_len);
      WIPE_LARGE(own);
    }
  }
  batch_finish(&b);
  WIPE_LARGE(b);
  return 1;
}

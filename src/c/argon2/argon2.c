#include "argon2.h"

#include "long_hash.h"

#ifdef __wasm_simd128__
#include "compress_vectors.h"
#else
#include "compress_words.h"
#endif

enum { SLICES = 4, ADDRESSES_PER_BLOCK = 128, VERSION_16 = 16, LOOK_AHEAD = 4 };
enum { TRACKED_LANES = 256 };

struct argon2_state {
  uint64_t last_column[BLOCK_WORDS]; // XOR of the lanes' last blocks.
  blake2b_state h0_state;
  uint8_t h0[BLAKE2B_MAX_OUT_LEN];
  long_hash tag;
  block *matrix;
  uint32_t lanes, tag_len, memory_kib, passes, version, type; // As H0 takes them.
  uint32_t segment_len;
  uint32_t lanes_gathered;
  // For the wipe. Lanes may share an entry, since all threads are in the same slice at any time.
  uint8_t slices_begun[TRACKED_LANES];
};
_Static_assert(sizeof(argon2_state) <= ARGON2_STATE_LEN, "the state outgrew its room");

typedef struct {
  uint32_t pass, slice, lane;
} segment;

static const block ZERO;

INLINE uint32_t lane_len(const argon2_state *s) { return SLICES * s->segment_len; }

INLINE block *block_at(const argon2_state *s, uint32_t lane, uint32_t column) {
  return s->matrix + (size_t)lane * lane_len(s) + column;
}

// Section 3.2, step 1.
void argon2_init(argon2_state *s, void *matrix, uint32_t lanes, uint32_t tag_len,
                 uint32_t memory_kib, uint32_t passes, uint32_t version, argon2_type type) {
  __builtin_memset(s, 0, sizeof *s);
  s->matrix = matrix;
  s->lanes = lanes;
  s->tag_len = tag_len;
  s->memory_kib = memory_kib;
  s->passes = passes;
  s->version = version;
  s->type = type;
  s->segment_len = memory_kib / (SLICES * lanes);
  blake2b_init(&s->h0_state, sizeof s->h0);
  blake2b_update(&s->h0_state, &s->lanes, 6 * sizeof(uint32_t));
}

void argon2_announce(argon2_state *s, uint32_t input_len) {
  blake2b_update(&s->h0_state, &input_len, sizeof input_len);
}

void argon2_absorb(argon2_state *s, const uint8_t *piece, uint32_t piece_len) {
  blake2b_update(&s->h0_state, piece, piece_len);
}

void argon2_start(argon2_state *s) { blake2b_final(&s->h0_state, s->h0); }

// Section 3.2, steps 3 and 4.
NOINLINE static void seed_block(block *out, const argon2_state *s, uint32_t lane, uint32_t column) {
  struct {
    uint8_t h0[sizeof s->h0];
    uint32_t column, lane;
  } seed = {.column = column, .lane = lane};
  __builtin_memcpy(seed.h0, s->h0, sizeof seed.h0);

  long_hash hash;
  uint64_t words[BLOCK_WORDS];
  long_hash_start(&hash, sizeof words, &seed, sizeof seed);
  long_hash_read(&hash, (uint8_t *)words, sizeof words);
  ROLLED for (int i = 0; i < BLOCK_WORDS; i++) out->words[place_of(i)] = words[i];
}

// Section 3.4.1.2: the addresses for the 128 blocks among which `index` lies.
static void compute_addresses(block *addresses, const argon2_state *s, segment at, uint32_t index) {
  uint32_t blocks = s->lanes * lane_len(s), counter = index / ADDRESSES_PER_BLOCK + 1;
  uint32_t input[] = {at.pass, at.lane, at.slice, blocks, s->passes, s->type, counter};
  *addresses = (block){0};
  ROLLED for (int i = 0; i < 7; i++) addresses->words[place_of(i)] = input[i];
  ROLLED for (int i = 0; i < 2; i++) compress(addresses, &ZERO, addresses, 0);
}

// Section 3.4.2. `j` is J1 in its low half and J2 in its high half.
INLINE const block *reference(const argon2_state *s, segment at, uint32_t index, uint64_t j) {
  uint32_t j1 = (uint32_t)j, j2 = (uint32_t)(j >> 32);
  uint32_t lane = at.pass == 0 && at.slice == 0 ? at.lane : j2 % s->lanes;
  uint32_t finished = (at.pass == 0 ? at.slice : SLICES - 1) * s->segment_len;
  uint32_t candidates = finished + (lane == at.lane ? index - 1 : -(uint32_t)(index == 0));
  uint32_t back = (uint32_t)(candidates * ((uint64_t)j1 * j1 >> 32) >> 32);
  uint32_t start = at.pass == 0 ? 0 : (at.slice + 1) % SLICES * s->segment_len;
  uint32_t column = start + candidates - 1 - back;
  return block_at(s, lane, column < lane_len(s) ? column : column - lane_len(s));
}

// WebAssembly has no prefetch. Reading a word of each cache line at least overlaps their misses.
INLINE void prefetch(const block *b) {
  OPAQUE(b);
  UNROLL for (int i = 0; i < 128; i += 8) { (void)((const volatile uint64_t *)b->words)[i]; }
}

// One lane's place in a segment.
typedef struct {
  block addresses, *out;
  const block *previous, *reference;
} cursor;

// Finds and prefetches the reference of block `index`. Those of the blocks after it, up to `end`,
// are prefetched too, so that their waits for memory overlap. The last turn is for `index` itself.
INLINE void find_reference(cursor *c, const argon2_state *s, segment at, uint32_t index,
                           uint32_t end, int data_independent) {
  ROLLED while (end-- > index) {
    uint64_t j = data_independent ? c->addresses.words[place_of(end % ADDRESSES_PER_BLOCK)]
                                  : c->previous->words[0];
    prefetch(c->reference = reference(s, at, end, j));
  }
}

// Section 3.2, steps 5 and 6. The lanes go in step, so that their waits for memory overlap.
void argon2_fill(argon2_state *s, uint32_t pass, uint32_t slice, uint32_t lane, uint32_t lanes,
                 uint32_t first, uint32_t end) {
  cursor cursors[ARGON2_LANES_AT_ONCE], *c;
  segment at = {pass, slice, lane};
  int keep_old = pass > 0 && s->version != VERSION_16;
  int data_independent =
      s->type == ARGON2_I || (s->type == ARGON2_ID && pass == 0 && slice < SLICES / 2);
  ROLLED for (uint32_t i = lane; pass == 0 && i < lane + lanes; i++) {
    s->slices_begun[i % TRACKED_LANES] = slice + 1;
  }

  for (uint32_t index = first; index < end; index++) {
    uint32_t column = slice * s->segment_len + index;
    int is_seed = pass == 0 && column < 2;
    int looks_ahead = data_independent && index % LOOK_AHEAD == 0;
    ROLLED for (c = cursors, at.lane = lane; c < cursors + lanes; c++, at.lane++) {
      c->out = block_at(s, at.lane, column);
      c->previous = c->out + (column == 0 ? lane_len(s) : 0) - 1;
      if (data_independent && index % ADDRESSES_PER_BLOCK == 0)
        compute_addresses(&c->addresses, s, at, index);
      uint32_t known = looks_ahead ? min_u32(index + LOOK_AHEAD, end) : index + 1;
      if (is_seed) seed_block(c->out, s, at.lane, column);
      else find_reference(c, s, at, index, known, data_independent);
    }
    if (is_seed) continue;
    ROLLED for (c = cursors; c < cursors + lanes; c++) {
      compress(c->out, c->previous, c->reference, keep_old);
    }
  }
}

void argon2_wipe_blocks(const argon2_state *s, uint32_t lane, uint32_t lanes, uint32_t first,
                        uint32_t end) {
  ROLLED for (; lanes > 0; lanes--, lane++) {
    uint32_t written = min_u32(end, s->slices_begun[lane % TRACKED_LANES] * s->segment_len);
    if (first < written) wipe(block_at(s, lane, first), (written - first) * sizeof(block));
  }
}

// Section 3.2, steps 7 and 8.
uint32_t argon2_squeeze(argon2_state *s, uint8_t *out, uint32_t capacity) {
  if (s->lanes_gathered == s->lanes) return long_hash_read(&s->tag, out, capacity);
  block *last = block_at(s, s->lanes_gathered++, lane_len(s) - 1);
  ROLLED for (int i = 0; i < BLOCK_WORDS; i++) s->last_column[i] ^= last->words[place_of(i)];
  wipe(last, sizeof *last);
  if (s->lanes_gathered == s->lanes)
    long_hash_start(&s->tag, s->tag_len, s->last_column, sizeof(block));
  return 0;
}

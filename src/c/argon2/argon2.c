#include "argon2.h"

#include "compress.h"
#include "long_hash.h"

enum { SLICES = 4, ADDRESSES_PER_BLOCK = 128, VERSION_16 = 16 };

struct argon2_state {
  block last_column; // XOR of the lanes' last blocks.
  blake2b_state h0_state;
  uint8_t h0[BLAKE2B_MAX_OUT_LEN];
  long_hash tag;
  block *matrix;
  uint32_t lanes, segment_len, passes, version;
  argon2_type type;
  uint32_t tag_len;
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
  s->segment_len = memory_kib / (SLICES * lanes);
  s->passes = passes;
  s->version = version;
  s->type = type;
  s->tag_len = tag_len;

  uint32_t parameters[] = {lanes, tag_len, memory_kib, passes, version, type};
  blake2b_init(&s->h0_state, sizeof s->h0);
  blake2b_update(&s->h0_state, parameters, sizeof parameters);
}

void argon2_announce(argon2_state *s, uint32_t input_len) {
  blake2b_update(&s->h0_state, &input_len, sizeof input_len);
}

void argon2_absorb(argon2_state *s, const uint8_t *piece, uint32_t piece_len) {
  blake2b_update(&s->h0_state, piece, piece_len);
}

void argon2_start(argon2_state *s) { blake2b_final(&s->h0_state, s->h0); }

// Section 3.2, steps 3 and 4.
NOINLINE static void seed_lane(const argon2_state *s, uint32_t lane) {
  struct {
    uint8_t h0[sizeof s->h0];
    uint32_t column, lane;
  } seed = {.lane = lane};
  __builtin_memcpy(seed.h0, s->h0, sizeof seed.h0);

  ROLLED for (; seed.column < 2; seed.column++) {
    long_hash hash;
    long_hash_start(&hash, sizeof(block), &seed, sizeof seed);
    long_hash_read(&hash, (uint8_t *)block_at(s, lane, seed.column), sizeof(block));
  }
}

// Section 3.4.1.2: the addresses for the 128 blocks among which `index` lies.
static void compute_addresses(block *addresses, block *q, const argon2_state *s, segment at,
                              uint32_t index) {
  *addresses = (block){.words = {at.pass, at.lane, at.slice, s->lanes * lane_len(s), s->passes,
                                 s->type, index / ADDRESSES_PER_BLOCK + 1}};
  ROLLED for (int i = 0; i < 2; i++) {
    compress_rows(q, addresses, &ZERO, addresses, 0);
    compress_columns(q, addresses, 0, 8);
  }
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
  UNROLL for (int i = 0; i < 128; i += 8)(void)((const volatile uint64_t *)b->words)[i];
}

// One lane's progress through a run of blocks.
typedef struct {
  block q, addresses;
  block *out;
  const block *previous, *reference;
} cursor;

// Section 3.2, steps 5 and 6, for blocks that share one block of addresses. Two lanes go in step, so
// that their waits for memory overlap.
static void fill_run(const argon2_state *s, segment first, uint32_t lanes, uint32_t index, uint32_t end) {
  cursor cursors[ARGON2_LANES_AT_ONCE];
  int keep_old = first.pass > 0 && s->version != VERSION_16;
  int data_independent = s->type == ARGON2_I || (s->type == ARGON2_ID && first.pass == 0 && first.slice < SLICES / 2);
  uint32_t column = first.slice * s->segment_len + index;

  cursor *c;
  segment at;
#define EACH_LANE ROLLED for (c = cursors, at = first; c < cursors + lanes; c++, at.lane++)

  EACH_LANE {
    if (data_independent) compute_addresses(&c->addresses, &c->q, s, at, index);
    c->out = block_at(s, at.lane, column);
    c->previous = block_at(s, at.lane, (column == 0 ? lane_len(s) : column) - 1);
  }

  // Each turn ends the block before `index`, and begins that one. Its word 0 is then ready.
  for (uint32_t start = index; index <= end; index++) {
    if (index < end) {
      EACH_LANE c->reference = reference(s, at, index, data_independent ? c->addresses.words[index % ADDRESSES_PER_BLOCK] : c->previous->words[0]);
      EACH_LANE prefetch(c->reference);
    }
    EACH_LANE {
      if (index > start) compress_columns(&c->q, c->out++, PERMUTATIONS_AT_ONCE, 8);
      if (index == end) continue;
      compress_rows(&c->q, c->out, c->previous, c->reference, keep_old);
      compress_columns(&c->q, c->out, 0, PERMUTATIONS_AT_ONCE);
      c->previous = c->out;
    }
  }
}

void argon2_fill(const argon2_state *s, uint32_t pass, uint32_t slice, uint32_t lane, uint32_t lanes,
                 uint32_t first, uint32_t end) {
  if (pass == 0 && slice == 0 && first == 0) {
    ROLLED for (uint32_t i = 0; i < lanes; i++) seed_lane(s, lane + i);
    first = 2;
  }
  for (uint32_t run_end; first < end; first = run_end) {
    run_end = min_u32((first / ADDRESSES_PER_BLOCK + 1) * ADDRESSES_PER_BLOCK, end);
    fill_run(s, (segment){pass, slice, lane}, lanes, first, run_end);
  }
}

// Section 3.2, steps 7 and 8.
void argon2_gather(argon2_state *s, uint32_t first, uint32_t end) {
  for (uint32_t lane = first; lane < end; lane++) {
    block *last = block_at(s, lane, lane_len(s) - 1);
    ROLLED for (int i = 0; i < 64; i++) s->last_column.pairs[i] ^= last->pairs[i];
    wipe(last, sizeof *last);
  }
  if (end == s->lanes) long_hash_start(&s->tag, s->tag_len, &s->last_column, sizeof(block));
}

uint32_t argon2_squeeze(argon2_state *s, uint8_t *out, uint32_t capacity) {
  return long_hash_read(&s->tag, out, capacity);
}

void argon2_wipe_blocks(const argon2_state *s, uint32_t lane, uint32_t first, uint32_t end) {
  wipe(block_at(s, lane, first), (end - first) * sizeof(block));
}

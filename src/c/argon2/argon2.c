// Argon2d, Argon2i and Argon2id of RFC 9106, and their version 16. Section numbers refer to it.
//
// A round of kdf.h is a slice of a pass. A lane of kdf.h is one of Argon2's lanes, or two that go
// in step, and a piece is a run of blocks in their segments.
//
// Argon2d, and Argon2id after its first half pass, read memory at addresses that depend on the
// password. In Argon2i no branch or address does.
#include "../kdf.h"
#include "long_hash.h"

#ifdef __wasm_simd128__
#include "compress_vectors.h"
#else
#include "compress_words.h"
#endif

enum { ARGON2_D, ARGON2_I, ARGON2_ID };
enum { PASSWORD, SALT, SECRET, ASSOCIATED_DATA };
enum { SLICES = 4, ADDRESSES_PER_BLOCK = 128, VERSION_16 = 16, LOOK_AHEAD = 4 };
enum { MAX_LANES_PER_PART = 2, BLOCKS_PER_STEP = 512, TRACKED_LANES = 256 };

// As src/ts/algorithms/argon2/plan.ts lists them.
typedef struct {
  uint32_t lanes, memory_kib, passes, version, type;
  uint32_t lanes_per_part;
  uint32_t blocks_per_piece; // A multiple of ADDRESSES_PER_BLOCK.
} argon2_parameters;

struct kdf_state {
  block zero;                        // Never written.
  uint64_t last_column[BLOCK_WORDS]; // The XOR of the lanes' last blocks.
  blake2b_state h0_state;
  uint8_t h0[BLAKE2B_MAX_OUT_LEN];
  long_hash tag;
  block *matrix;
  argon2_parameters p;
  uint32_t tag_len, segment_len;
  uint32_t lanes_gathered;
  // How many slices each lane has begun, so that the wipe skips the rest. Lanes may share an entry,
  // since all threads are in the same slice at any time.
  uint8_t slices_begun[TRACKED_LANES];
};
_Static_assert(sizeof(kdf_state) <= KDF_STATE_LEN, "the state outgrew its room");

typedef struct {
  uint32_t pass, slice, lane;
} segment;

INLINE uint32_t lane_len(const kdf_state *s) { return SLICES * s->segment_len; }

INLINE block *block_at(const kdf_state *s, uint32_t lane, uint32_t column) {
  return s->matrix + (size_t)lane * lane_len(s) + column;
}

// Section 3.2, step 1.
void kdf_init(kdf_state *s, void *work_area, uint32_t out_len, const uint32_t *parameters) {
  argon2_parameters *p = &s->p;
  __builtin_memcpy(p, parameters, sizeof *p);
  s->matrix = work_area;
  s->tag_len = out_len;
  s->segment_len = p->memory_kib / (SLICES * p->lanes);
  uint32_t numbers[] = {p->lanes, out_len, p->memory_kib, p->passes, p->version, p->type};
  blake2b_init(&s->h0_state, sizeof s->h0);
  blake2b_update(&s->h0_state, numbers, sizeof numbers);
}

void kdf_absorb(kdf_state *s, uint32_t input, uint32_t input_len, uint32_t at, const uint8_t *bytes,
                uint32_t bytes_len) {
  if (at == 0) blake2b_update(&s->h0_state, &input_len, sizeof input_len);
  blake2b_update(&s->h0_state, bytes, bytes_len);
  if (input == ASSOCIATED_DATA && at + bytes_len == input_len) blake2b_final(&s->h0_state, s->h0);
}

// Section 3.2, steps 3 and 4.
NOINLINE static void seed_block(block *out, const kdf_state *s, uint32_t lane, uint32_t column) {
  struct {
    uint8_t h0[sizeof s->h0];
    uint32_t column, lane;
  } seed = {.column = column, .lane = lane};
  __builtin_memcpy(seed.h0, s->h0, sizeof seed.h0);

  long_hash hash;
  uint64_t words[BLOCK_WORDS];
  long_hash_start(&hash, sizeof words, &seed, sizeof seed);
  long_hash_read(&hash, (uint8_t *)words, sizeof words);
  for (int i = 0; i < BLOCK_WORDS; i++) out->words[place_of(i)] = words[i];
}

// Section 3.4.1.2: the addresses for the 128 blocks among which `index` lies.
static void compute_addresses(block *addresses, const kdf_state *s, segment at, uint32_t index) {
  uint32_t blocks = s->p.lanes * lane_len(s), counter = index / ADDRESSES_PER_BLOCK + 1;
  uint32_t input[] = {at.pass, at.lane, at.slice, blocks, s->p.passes, s->p.type, counter};
  wipe(addresses, sizeof *addresses);
  for (int i = 0; i < 7; i++) addresses->words[place_of(i)] = input[i];
  compress(addresses, &s->zero, addresses, &s->zero);
  compress(addresses, &s->zero, addresses, &s->zero);
}

// Section 3.4.2. `j` is J1 in its low half and J2 in its high half.
INLINE const block *reference(const kdf_state *s, segment at, uint32_t index, uint64_t j) {
  uint32_t j1 = (uint32_t)j, j2 = (uint32_t)(j >> 32);
  // With one lane, the wait for memory need not begin with a division.
  int is_own_lane = s->p.lanes == 1 || (at.pass == 0 && at.slice == 0);
  uint32_t lane = is_own_lane ? at.lane : j2 % s->p.lanes;
  uint32_t finished = (at.pass == 0 ? at.slice : SLICES - 1) * s->segment_len;
  uint32_t candidates = finished + (lane == at.lane ? index - 1 : -(uint32_t)(index == 0));
  uint32_t back = (uint32_t)(candidates * ((uint64_t)j1 * j1 >> 32) >> 32);
  uint32_t start = at.pass == 0 ? 0 : (at.slice + 1) % SLICES * s->segment_len;
  uint32_t column = start + candidates - 1 - back;
  return block_at(s, lane, column < lane_len(s) ? column : column - lane_len(s));
}

// One lane's place in a segment.
typedef struct {
  block addresses, *out;
  const block *previous, *reference;
} cursor;

// Finds and prefetches the reference of block `index`. Those of the blocks after it, up to `end`,
// are prefetched too, so that their waits for memory overlap. The last turn is for `index` itself.
INLINE void find_reference(cursor *c, const kdf_state *s, segment at, uint32_t index, uint32_t end,
                           int data_independent) {
  ROLLED while (end-- > index) {
    uint64_t j = data_independent ? c->addresses.words[place_of(end % ADDRESSES_PER_BLOCK)]
                                  : c->previous->words[0];
    prefetch(c->reference = reference(s, at, end, j));
  }
}

// What one step covers: the blocks from `first` up to `end`, in the segments of `lane_count` lanes.
typedef struct {
  uint32_t first_lane, lane_count, first, end;
  double fraction_done; // Of the part, after this step.
} stretch;

static stretch stretch_of(const kdf_state *s, uint32_t lane, uint32_t piece, uint32_t step) {
  uint32_t first_lane = lane * s->p.lanes_per_part;
  uint32_t start = piece * s->p.blocks_per_piece;
  uint32_t stop = min_u32(start + s->p.blocks_per_piece, s->segment_len);
  uint32_t first = start + step * BLOCKS_PER_STEP, end = min_u32(first + BLOCKS_PER_STEP, stop);
  return (stretch){first_lane, min_u32(s->p.lanes_per_part, s->p.lanes - first_lane), first, end,
                   (double)(end - start) / (stop - start)};
}

// Section 3.2, steps 5 and 6. The lanes go in step, so that their waits for memory overlap.
double kdf_work(kdf_state *s, kdf_count round, uint32_t lane, uint32_t piece, kdf_count step,
                UNUSED uint32_t thread) {
  uint32_t pass = (uint64_t)round / SLICES, slice = (uint64_t)round % SLICES;
  stretch range = stretch_of(s, lane, piece, step);
  uint32_t first_lane = range.first_lane, lane_count = range.lane_count, end = range.end;
  cursor cursors[MAX_LANES_PER_PART], *c;
  segment at = {pass, slice, first_lane};
  int keep_old = pass > 0 && s->p.version != VERSION_16;
  int data_independent =
      s->p.type == ARGON2_I || (s->p.type == ARGON2_ID && pass == 0 && slice < SLICES / 2);
  if (pass == 0) {
    for (uint32_t i = 0; i < lane_count; i++)
      s->slices_begun[(first_lane + i) % TRACKED_LANES] = slice + 1;
  }

  for (uint32_t index = range.first; index < end; index++) {
    uint32_t column = slice * s->segment_len + index;
    int is_seed = pass == 0 && column < 2;
    int looks_ahead = data_independent && index % LOOK_AHEAD == 0;
    ROLLED for (c = cursors, at.lane = first_lane; c < cursors + lane_count; c++, at.lane++) {
      c->out = block_at(s, at.lane, column);
      c->previous = c->out + (column == 0 ? lane_len(s) : 0) - 1;
      if (data_independent && index % ADDRESSES_PER_BLOCK == 0)
        compute_addresses(&c->addresses, s, at, index);
      uint32_t known = looks_ahead ? min_u32(index + LOOK_AHEAD, end) : index + 1;
      if (is_seed) seed_block(c->out, s, at.lane, column);
      else find_reference(c, s, at, index, known, data_independent);
    }
    if (is_seed) continue;
    ROLLED for (c = cursors; c < cursors + lane_count; c++) {
      compress(c->out, c->previous, c->reference, keep_old ? c->out : &s->zero);
    }
  }
  return range.fraction_done;
}

// A step wipes four times the blocks that a step of work fills, so one round covers the lane. It
// leaves out the segments that were never begun, which may not even be paged in.
double kdf_wipe(kdf_state *s, uint32_t lane, uint32_t piece, kdf_count step,
                uint32_t is_abandoned) {
  stretch range = stretch_of(s, lane, piece, step);
  uint32_t first = SLICES * range.first;
  uint32_t end = min_u32(SLICES * range.end, is_abandoned ? lane_len(s) : lane_len(s) - 1);
  for (uint32_t i = range.first_lane; i < range.first_lane + range.lane_count; i++) {
    uint32_t written = min_u32(end, s->slices_begun[i % TRACKED_LANES] * s->segment_len);
    if (first < written) wipe(block_at(s, i, first), (written - first) * sizeof(block));
  }
  return range.fraction_done;
}

// Section 3.2, steps 7 and 8. The first calls write nothing: each folds in the last block of a
// lane.
uint32_t kdf_squeeze(kdf_state *s, uint8_t *out, uint32_t capacity) {
  if (s->lanes_gathered == s->p.lanes) return long_hash_read(&s->tag, out, capacity);
  block *last = block_at(s, s->lanes_gathered++, lane_len(s) - 1);
  for (int i = 0; i < BLOCK_WORDS; i++) s->last_column[i] ^= last->words[place_of(i)];
  wipe(last, sizeof *last);
  if (s->lanes_gathered == s->p.lanes)
    long_hash_start(&s->tag, s->tag_len, s->last_column, sizeof(block));
  return 0;
}

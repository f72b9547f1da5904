// scrypt of RFC 7914. Section numbers refer to it.
//
// A row is 2r blocks. B has p rows, and scryptROMix replaces each. A lane of kdf.h takes some of
// them one after another, and has a V of its own. The work area holds B, and then each lane's V.
//
// Round 0 of kdf.h fills B, and each later one does an equal share of the mixing. A row may be of
// any size, so work is counted in pairs of blocks, and a step may end inside a row.
//
// V is read at addresses that depend on the password.
#include "../kdf.h"
#include "block_mix.h"
#include "pbkdf2.h"

enum { PASSWORD, SALT };
enum { MAX_LANES = 64, PAIR_LEN = 2 * sizeof(block) };

// How many pairs one call takes.
enum {
  DERIVED_PER_STEP = 128,
  MIXED_PER_STEP = 2048,
  WIPED_PER_STEP = 8192,
  HASHED_PER_STEP = 512
};

// As src/ts/algorithms/scrypt-plan.ts lists them.
typedef struct {
  uint32_t n, r, p, rows_per_lane, mixing_rounds;
} scrypt_parameters;

struct kdf_state {
  pbkdf2 pbkdf2;
  scrypt_parameters p;
  block *b;
  uint32_t key_len, key_written, pairs_hashed;
  // For the wipe: how many pairs each lane has begun to write, of its rows of B and of its V.
  struct {
    uint32_t b, v;
  } written[MAX_LANES];
};
_Static_assert(sizeof(kdf_state) <= KDF_STATE_LEN, "the state outgrew its room");

INLINE block *row_at(const kdf_state *s, block *rows, uint32_t i) {
  return rows + (size_t)i * 2 * s->p.r;
}

INLINE uint32_t row_count_of(const kdf_state *s, uint32_t lane) {
  return min_u32(s->p.rows_per_lane, s->p.p - lane * s->p.rows_per_lane);
}

INLINE block *b_of(const kdf_state *s, uint32_t lane) {
  return row_at(s, s->b, lane * s->p.rows_per_lane);
}

// It has one row more than the RFC's, for X.
INLINE block *v_of(const kdf_state *s, uint32_t lane) {
  return row_at(s, s->b, s->p.p + lane * (s->p.n + 1));
}

INLINE uint64_t min_u64(uint64_t a, uint64_t b) { return a < b ? a : b; }

INLINE double fraction(uint64_t done, uint64_t all) { return done < all ? (double)done / all : 1; }

void kdf_init(kdf_state *s, void *work_area, uint32_t out_len, const uint32_t *parameters) {
  __builtin_memcpy(&s->p, parameters, sizeof s->p);
  s->b = work_area;
  s->key_len = out_len;
}

void kdf_absorb(kdf_state *s, uint32_t input, uint32_t input_len, uint32_t at, const uint8_t *bytes,
                uint32_t bytes_len) {
  if (input == PASSWORD) pbkdf2_add_password(&s->pbkdf2, input_len, at, bytes, bytes_len);
  else pbkdf2_add_salt(&s->pbkdf2, bytes, bytes_len);
}

// Section 6, step 1.
static double fill_b(kdf_state *s, uint32_t lane, uint32_t step) {
  uint32_t pairs = row_count_of(s, lane) * s->p.r;
  uint32_t first = step * DERIVED_PER_STEP, end = min_u32(first + DERIVED_PER_STEP, pairs);
  uint8_t *out = (uint8_t *)(b_of(s, lane) + 2 * first);
  s->written[lane].b = end;
  pbkdf2_read(&s->pbkdf2, out, out - (uint8_t *)s->b, (end - first) * PAIR_LEN);
  return fraction(end, pairs);
}

// Section 5: scryptROMix of the row `b`, as 2N + 1 passes that each write one row. This does the
// pairs from `first` up to `end` of one pass.
NOINLINE static void do_pass(const kdf_state *s, block *b, block *v, uint32_t pass, uint32_t first,
                             uint32_t end) {
  uint32_t n = s->p.n, r = s->p.r;
  block *last = row_at(s, v, n);
  if (pass == 0) {
    __builtin_memcpy(v + 2 * first, b + 2 * first, (end - first) * PAIR_LEN);
  } else if (pass <= n) {
    mix(pass < n ? row_at(s, v, pass) : b, row_at(s, v, pass - 1), r, first, end);
  } else {
    // X goes to and fro between `b` and V's last row. N is even, so it ends where it began.
    block *x = pass % 2 ? b : last, *out = pass % 2 ? last : b;
    mix_with(out, x, row_at(s, v, x[2 * r - 1].words[0] & (n - 1)), r, first, end);
  }
}

// Section 6, step 2. The pairs of all of a lane's passes are numbered in a row.
static double mix_b(kdf_state *s, uint32_t share, uint32_t lane, uint64_t step) {
  uint32_t r = s->p.r, passes = 2 * s->p.n + 1;
  uint64_t pairs = (uint64_t)row_count_of(s, lane) * passes * r;
  uint64_t start = pairs * share / s->p.mixing_rounds;
  uint64_t stop = pairs * (share + 1) / s->p.mixing_rounds;
  uint64_t at = start + step * MIXED_PER_STEP, end = min_u64(at + MIXED_PER_STEP, stop);
  s->written[lane].v = min_u64(end, (s->p.n + 1) * r);

  block *b = row_at(s, b_of(s, lane), at / r / passes), *v = v_of(s, lane);
  uint32_t pass = at / r % passes, first = at % r;
  ROLLED for (uint32_t left = end - at, count; left > 0; left -= count, first = 0) {
    count = min_u32(r - first, left);
    do_pass(s, b, v, pass, first, first + count);
    if (++pass == passes) pass = 0, b = row_at(s, b, 1);
  }
  return fraction(end - start, stop - start);
}

double kdf_work(kdf_state *s, kdf_count round, uint32_t lane, UNUSED uint32_t piece, kdf_count step,
                UNUSED uint32_t thread) {
  return round == 0 ? fill_b(s, lane, step) : mix_b(s, round - 1, lane, step);
}

static void wipe_step(block *blocks, uint32_t pairs, uint32_t first) {
  if (first < pairs) wipe(blocks + 2 * first, min_u32(WIPED_PER_STEP, pairs - first) * PAIR_LEN);
}

double kdf_wipe(kdf_state *s, uint32_t lane, UNUSED uint32_t piece, kdf_count step,
                uint32_t is_abandoned) {
  uint32_t of_v = s->written[lane].v, of_b = is_abandoned ? s->written[lane].b : 0;
  uint32_t first = (uint32_t)step * WIPED_PER_STEP;
  wipe_step(v_of(s, lane), of_v, first);
  wipe_step(b_of(s, lane), of_b, first);
  return fraction(first + WIPED_PER_STEP, of_v > of_b ? of_v : of_b);
}

// Section 6, step 3. The first calls write nothing: each takes some of B as salt, and wipes it.
uint32_t kdf_squeeze(kdf_state *s, uint8_t *out, uint32_t capacity) {
  uint32_t pairs = min_u32(HASHED_PER_STEP, s->p.p * s->p.r - s->pairs_hashed);
  if (pairs > 0) {
    block *salt = s->b + 2 * s->pairs_hashed;
    if (s->pairs_hashed == 0) pbkdf2_restart(&s->pbkdf2);
    pbkdf2_add_salt(&s->pbkdf2, salt, pairs * PAIR_LEN);
    wipe(salt, pairs * PAIR_LEN);
    s->pairs_hashed += pairs;
    return 0;
  }
  uint32_t len = min_u32(capacity - capacity % DIGEST_LEN, s->key_len - s->key_written);
  pbkdf2_read(&s->pbkdf2, out, s->key_written, len);
  s->key_written += len;
  return len;
}

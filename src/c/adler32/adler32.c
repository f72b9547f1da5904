// Adler-32 of RFC 1950. No branch or address depends on the message.
//
// A run of n bytes adds their sum to a. To b it adds n * a, and each byte times its distance from
// the end. Here the run is cut into rows of 16 bytes. That distance is then 16 for the byte's own
// row and each later one, less its column, so sums of columns are all that is needed.
//
// The sums are fields of 16 or 32 bits inside 64-bit words. None can overflow into its neighbour,
// so the scalar build adds several at once too.
#include "../hash.h"
#include "../vector.h"

enum { MODULUS = 65521, ROW_LEN = 16 };

// The running totals of a group's column reach 255 * (1 + 2 + ... + 16), which fits 16 bits. Those
// of four columns of a run reach 4 * 255 * (1 + 2 + ... + 2048), which fits 32.
enum { GROUP_ROWS = 16, GROUP_LEN = GROUP_ROWS * ROW_LEN, RUN_LEN = 2048 * ROW_LEN };

struct hash_state {
  uint16_t a, b;
};

// The even or odd bytes as fields of 16 bits, and the even or odd ones of those as fields of 32.
INLINE u64x2 widen_bytes(u64x2 x, int odd) { return x >> 8 * odd & 0x00FF00FF00FF00FF; }
INLINE u64x2 widen_fields(u64x2 x, int odd) { return x >> 16 * odd & 0x0000FFFF0000FFFF; }

typedef struct {
  u64x2 columns[4]; // Field i of columns[j] is the sum of column 4i + j.
  u64x2 totals;     // The same sums as they stood after each row, all added up.
} run_sums;

INLINE void add_group(run_sums *run, const uint8_t *in) {
  u64x2 columns[2] = {0}, totals[2] = {0};
  UNROLL for (int i = 0; i < GROUP_ROWS; i++) {
    u64x2 row = LOAD(u64x2, in + i * ROW_LEN);
    UNROLL for (int odd = 0; odd < 2; odd++) {
      columns[odd] = in_order(columns[odd] + widen_bytes(row, odd));
      totals[odd] = in_order(totals[odd] + columns[odd]);
    }
  }
  UNROLL for (int j = 0; j < 4; j++) {
    run->totals += run->columns[j] * GROUP_ROWS + widen_fields(totals[j % 2], j / 2);
    run->columns[j] += widen_fields(columns[j % 2], j / 2);
  }
}

INLINE uint64_t field(u64x2 x, int i) { return (uint32_t)(x[i / 2] >> 32 * (i % 2)); }

NOINLINE static void take_run(hash_state *s, const uint8_t *in, uint32_t len) {
  run_sums run = {0};
  for (uint32_t at = 0; at < len; at += GROUP_LEN) add_group(&run, in + at);

  uint64_t a = s->a, b = s->b + len * a;
  UNROLL for (int i = 0; i < 4; i++) b += ROW_LEN * field(run.totals, i);
  UNROLL for (int column = 0; column < ROW_LEN; column++) {
    uint64_t sum = field(run.columns[column % 4], column / 4);
    a += sum;
    b -= column * sum;
  }
  *s = (hash_state){(uint32_t)a % MODULUS, b % MODULUS};
}

uint32_t hash_init(hash_state *s, UNUSED const hash_config *config, UNUSED uint8_t *prefix) {
  s->a = 1;
  return 0;
}

// A stride is one group.
void hash_absorb(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                 uint8_t *in, uint32_t len) {
  for (uint32_t at = 0; at < len; at += RUN_LEN) take_run(s, in + at, min_u32(len - at, RUN_LEN));
}

void hash_finish(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                 uint8_t *tail, uint32_t len) {
  uint32_t a = s->a, b = s->b;
  for (uint32_t i = 0; i < len; i++) {
    a += tail[i];
    b += a;
  }
  *s = (hash_state){a % MODULUS, b % MODULUS};
}

void hash_squeeze(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                  uint8_t *out, UNUSED uint32_t len) {
  STORE(uint32_t, out, __builtin_bswap32((uint32_t)s->b << 16 | s->a));
}

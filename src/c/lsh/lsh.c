// LSH, the Korean standard KS X 3262: LSH-256-n with WORD_BITS as 32, and LSH-512-n with 64.
// Its sixteen words are four rows, and both of its permutations keep rows together.
// Lengths may be in bits, counted from the top of a byte.
// No branch or address depends on the message.
#include "../tables/lsh.h"
#include "../hash.h"
#include "../word.h"

enum { BLOCK_LEN = 32 * sizeof(word), STEPS = FOR_WORD(26, 28) };

// If not 0, the message's last byte has only this many bits, and the caller holds that byte back.
enum { LAST_BYTE_BITS };
// 0 if the digest is whole bytes.
enum { OUTPUT_BITS };

#define STEP_CONSTANTS FOR_WORD(STEP_CONSTANTS_32, STEP_CONSTANTS_64)

// For even steps and odd ones.
static const int ALPHA[2] = {FOR_WORD(29, 23), FOR_WORD(5, 7)};
static const int BETA[2] = {FOR_WORD(1, 59), FOR_WORD(17, 3)};
#if WORD_BITS == 64
static const int GAMMA[8] = {0, 16, 32, 48, 8, 24, 40, 56};
#else
static const int GAMMA[8] = {0, 8, 16, 24, 24, 16, 8, 0};
#endif

struct hash_state {
  word t[16];
};

#define REORDER(x, ...) __builtin_shufflevector(x, x, __VA_ARGS__)

INLINE row rotate_row_left(row x, int bits) { return rotate_right(x, WORD_BITS - bits); }

// Rotates each word by its own gamma, then takes the words in sigma's order for the upper rows.
INLINE row gamma_sigma(row y, const int gamma[4]) {
#if !defined(__wasm_simd128__)
  UNROLL for (int i = 0; i < 4; i++) y[i] = rotate_right(y[i], -gamma[i] & (WORD_BITS - 1));
  return REORDER(y, 0, 3, 2, 1);
#elif WORD_BITS == 64
#define SOURCES(i)                                                                                 \
  (rotate_right((uint64_t)0x0706050403020100, -gamma[i] & 63) + (i) % 2 * 0x0808080808080808)
  u64x2 low = swizzle(LOW_HALF(y), (u64x2){SOURCES(0), SOURCES(1)});
  u64x2 high = swizzle(HIGH_HALF(y), (u64x2){SOURCES(2), SOURCES(3)});
  return __builtin_shufflevector(low, high, 0, 3, 2, 1);
#else
#define SOURCES(i) (rotate_right((uint32_t)0x03020100, -gamma[i] & 31) + (i) * 0x04040404)
  return (row)swizzle((u64x2)y, (u64x2)(u32x4){SOURCES(0), SOURCES(3), SOURCES(2), SOURCES(1)});
#endif
}

// The two latest rows of the expanded message stay in memory: with the state, they would not fit
// in x86's sixteen vector registers.
typedef volatile row __attribute__((aligned(1), may_alias)) stored_row;

// Replaces a row of M[j - 2] by that of M[j], and returns it.
INLINE row expand(stored_row *m, int parity, int i) {
  row older = m[4 * parity + i];
  older = i % 2 ? REORDER(older, 3, 0, 1, 2) : REORDER(older, 3, 2, 0, 1);
  return m[4 * parity + i] = m[4 * (1 - parity) + i] + older;
}

// One step, from after its message was added.
INLINE void step(row t[4], int parity, const word constants[8]) {
  row x[2], y[2];
  UNROLL for (int i = 0; i < 2; i++) {
    x[i] = in_order(rotate_row_left(t[i] + t[i + 2], ALPHA[parity]) ^ LOAD(row, constants + 4 * i));
  }
  UNROLL for (int i = 0; i < 2; i++) {
    y[i] = in_order(rotate_row_left(x[i] + t[i + 2], BETA[parity]));
  }
  UNROLL for (int i = 0; i < 2; i++) {
    row sum = x[i] + y[i];
    t[2 - 2 * i] = in_order(REORDER(sum, 2, 0, 1, 3));
    t[3 - 2 * i] = in_order(gamma_sigma(y[i], GAMMA + 4 * i));
  }
}

// Expands the message in place.
NOINLINE static void compress(hash_state *s, uint8_t *block) {
  stored_row *m = (stored_row *)block;
  row t[4];
  UNROLL for (int i = 0; i < 4; i++) t[i] = in_order(LOAD(row, s->t + 4 * i) ^ m[i]);
  step(t, 0, STEP_CONSTANTS);
  UNROLL for (int i = 0; i < 4; i++) t[i] = in_order(t[i] ^ m[4 + i]);

  ROLLED for (const word *constants = STEP_CONSTANTS + 8;; constants += 16) {
    OPAQUE(constants);
    step(t, 1, constants);
    UNROLL for (int i = 0; i < 4; i++) t[i] = in_order(t[i] ^ expand(m, 0, i));
    if (constants == STEP_CONSTANTS + 8 * (STEPS - 1)) break;
    step(t, 0, constants + 8);
    UNROLL for (int i = 0; i < 4; i++) t[i] = in_order(t[i] ^ expand(m, 1, i));
  }
  UNROLL for (int i = 0; i < 4; i++) STORE(row, s->t + 4 * i, t[i]);
}

INLINE uint32_t output_bits(const hash_config *config) {
  uint32_t bits = config->options[OUTPUT_BITS].value;
  return bits > 0 ? bits : 8 * config->out_len;
}

INLINE uint8_t top_bits(uint8_t byte, uint32_t count) { return byte & 0xFF00 >> count; }

// The initial value is the compression of the word size and the output size with a block of zeros.
uint32_t hash_init(hash_state *s, const hash_config *config, uint8_t *prefix) {
  s->t[0] = WORD_BITS;
  s->t[1] = output_bits(config);
  __builtin_memset(prefix, 0, BLOCK_LEN);
  compress(s, prefix);
  return 0;
}

void hash_absorb(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                 uint8_t *in, uint32_t len) {
  for (uint32_t at = 0; at < len; at += BLOCK_LEN) compress(s, in + at);
}

// The padding has no length.
void hash_finish(hash_state *s, const hash_config *config, UNUSED hash_position position,
                 uint8_t *tail, uint32_t len) {
  uint32_t bits = config->constants[LAST_BYTE_BITS];
  uint8_t partial = bits > 0 ? top_bits(tail[--len], bits) : 0;
  __builtin_memset(tail + len, 0, BLOCK_LEN - len);
  tail[len] = partial | 0x80 >> bits;
  compress(s, tail);
}

void hash_squeeze(hash_state *s, const hash_config *config, UNUSED hash_position position,
                  uint8_t *out, UNUSED uint32_t len) {
  UNROLL for (int i = 0; i < 8; i += 4) {
    STORE(row, out + i * sizeof(word), LOAD(row, s->t + i) ^ LOAD(row, s->t + 8 + i));
  }
  uint32_t bits = output_bits(config);
  if (bits % 8 > 0) out[bits / 8] = top_bits(out[bits / 8], bits % 8);
}

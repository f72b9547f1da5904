// BLAKE, the SHA-3 finalist: BLAKE-224 and 256 with WORD_BITS as 32, BLAKE-384 and 512 with 64.
// The build sets ROUNDS, which is all that the version of 2008 differs in. Words are big-endian.
// No branch or address depends on the message.
#include "../hash.h"
#include "../tables/roots.h"
#include "round.h"

enum { SALT };
enum { BLOCK_LEN = 16 * sizeof(word), LENGTH_LEN = 2 * sizeof(word) };

#define PI FOR_WORD(PI_32, PI_64)
#define ROUND_PI FOR_WORD(ROUND_PI_32, ROUND_PI_64)

static const int ROTATIONS[4] = {FOR_WORD(16, 32), FOR_WORD(12, 25), FOR_WORD(8, 16),
                                 FOR_WORD(7, 11)};

struct hash_state {
  word h[8];
  word salt[4];
};

// `bits` counts the message up to the end of this block, and is 0 for a block of padding alone.
NOINLINE static void compress(hash_state *s, const uint8_t *block, uint64_t bits) {
  word m[16];
  UNROLL for (int i = 0; i < 16; i += 4) {
    STORE(row, m + i, swap_bytes(LOAD(row, block + i * sizeof(word))));
  }
  // Opaque, so that the constants are loaded: V8 would build each in several instructions.
  const word *message = m, *constants = ROUND_PI;
  OPAQUE(message);
  OPAQUE(constants);

  word low = (word)bits, high = FOR_WORD(bits >> 32, 0);
  matrix v = {LOAD(row, s->h), LOAD(row, s->h + 4), LOAD(row, PI) ^ LOAD(row, s->salt),
              LOAD(row, PI + 4) ^ (row){low, low, high, high}};
  UNROLL for (int round = 0; round < ROUNDS; round++) {
    // Or the first rounds' constants would be kept for reuse.
    if (round == 10) KEEP_ORDER(constants);
    UNROLL for (int step = 0; step < 4; step++) {
      row x =
          message_row(message, round, step) ^ LOAD(row, constants + 16 * (round % 10) + 4 * step);
      mix_rows(&v, x, step, ROTATIONS);
    }
  }
  STORE(row, s->h, LOAD(row, s->h) ^ LOAD(row, s->salt) ^ v.a ^ v.c);
  STORE(row, s->h + 4, LOAD(row, s->h + 4) ^ LOAD(row, s->salt) ^ v.b ^ v.d);
}

// BLAKE-224 and BLAKE-384 are the cut ones.
INLINE int is_full_length(const hash_config *config) { return config->out_len == 8 * sizeof(word); }

// The initial values are those of SHA-2.
uint32_t hash_init(hash_state *s, const hash_config *config, UNUSED uint8_t *prefix) {
  ROLLED for (int i = 0; i < 8; i++) {
    s->h[i] =
        (word)(is_full_length(config) ? SQUARE_ROOTS[i] >> (64 - WORD_BITS) : SQUARE_ROOTS[8 + i]);
  }
  if (config->options[SALT].value > 0)
    STORE(row, s->salt, swap_bytes(LOAD(row, config->options[SALT].bytes)));
  return 0;
}

void hash_absorb(hash_state *s, UNUSED const hash_config *config, hash_position position,
                 uint8_t *in, uint32_t len) {
  uint64_t bits = 8 * (uint64_t)position;
  for (uint32_t at = 0; at < len; at += BLOCK_LEN) compress(s, in + at, bits += 8 * BLOCK_LEN);
}

void hash_finish(hash_state *s, const hash_config *config, hash_position position, uint8_t *tail,
                 uint32_t len) {
  uint64_t bits = 8 * ((uint64_t)position + len);
  uint32_t padded_len = pad_with_number(tail, len, BLOCK_LEN, LENGTH_LEN, bits);
  tail[padded_len - LENGTH_LEN - 1] |= is_full_length(config);
  for (uint32_t at = 0; at < padded_len; at += BLOCK_LEN)
    compress(s, tail + at, at < len ? bits : 0);
}

void hash_squeeze(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                  uint8_t *out, UNUSED uint32_t len) {
  UNROLL for (int i = 0; i < 8; i += 4) {
    STORE(row, out + i * sizeof(word), swap_bytes(LOAD(row, s->h + i)));
  }
}

// SHA-224 and SHA-256 of FIPS 180-4. No branch or address depends on the message.
#include "compress.h"

#ifdef __wasm_simd128__
#include "../tables/sha256_padding.h"
#include "compress_four.h"
#define COMPRESS_FOUR compress_four
enum { SCHEDULE_WORDS = 64 };
#endif

typedef uint32_t word;
enum { WORDS = 8, BLOCK_LEN = SHA256_BLOCK_LEN, LENGTH_FIELD_LEN = 8 };
enum { IS_BIG_ENDIAN = 1, SWAPS_DIGEST = 1 };
#define COMPRESS sha256_compress
#include "../merkle_damgard.h" // It defines hash_absorb, hash_finish and hash_squeeze.

// Sections 5.3.2 and 5.3.3. SHA-224 starts from the low halves of SHA-384's words.
uint32_t hash_init(hash_state *s, const hash_config *config, UNUSED uint8_t *prefix) {
  if (config->out_len == 32) sha256_start(s->h);
  else UNROLL for (int i = 0; i < WORDS; i++) s->h[i] = (word)SQUARE_ROOTS[8 + i];
  return 0;
}

#ifdef __wasm_simd128__
#include "../merkle_damgard_many.h"

#include "../many.h"

// A node of a Merkle tree is two digests, and so exactly one block. The block after it is padding
// alone, whose schedule, a third of a block's work, is a constant.
NOINLINE static void hash_four_nodes(const hash_state *s, const uint8_t *in, uint8_t *out) {
  u32x4 h[WORDS];
  UNROLL for (int i = 0; i < WORDS; i++) h[i] = (u32x4){0} + s->h[i];
  absorb_lanes(h, NULL, (const uint8_t *[]){in, in + 64, in + 128, in + 192});
  rounds_of_four(h, PADDING_SCHEDULE);
  UNROLL for (int i = 0; i < WORDS; i += 4) {
    u32x4 rows[4] = {h[i], h[i + 1], h[i + 2], h[i + 3]};
    transpose(rows);
    UNROLL for (int lane = 0; lane < 4; lane++)
        STORE(u32x4, out + 32 * lane + 4 * i, swap_bytes(rows[lane]));
  }
}

INLINE int are_nodes(const uint32_t lens[4]) {
  return lens[0] == 64 && lens[1] == 64 && lens[2] == 64 && lens[3] == 64;
}

uint32_t hash_many(const hash_state *s, const hash_config *config, const uint8_t *in,
                   const uint32_t *lens, uint32_t count, uint8_t *out) {
  for (; config->out_len == 32 && count >= 4 && are_nodes(lens); lens += 4, count -= 4) {
    hash_four_nodes(s, in, out);
    in += 4 * 64, out += 4 * 32;
  }
  return hash_in_lanes(s, config, in, lens, count, out);
}

#endif

// SHA-224 and SHA-256 of FIPS 180-4. No branch or address depends on the message.
#include "compress.h"

#ifdef __wasm_simd128__
#include "compress_four.h"
#define COMPRESS_FOUR compress_four
#define COMPRESS_FOUR_PADDINGS compress_four_paddings
enum { SCHEDULE_WORDS = 64 };
#endif

typedef uint32_t word;
enum { WORDS = 8, BLOCK_LEN = SHA256_BLOCK_LEN, LENGTH_FIELD_LEN = 8 };
enum { IS_BIG_ENDIAN = 1, SWAPS_DIGEST = 1 };
#define COMPRESS sha256_compress
#include "../merkle_damgard.h"

// Sections 5.3.2 and 5.3.3. SHA-224 starts from the low halves of SHA-384's words.
uint32_t hash_init(hash_state *s, const hash_config *config, UNUSED uint8_t *prefix) {
  if (config->out_len == 32) sha256_start(s->h);
  else UNROLL for (int i = 0; i < WORDS; i++) s->h[i] = (word)SQUARE_ROOTS[8 + i];
  return 0;
}

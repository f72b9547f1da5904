// SHA-384, SHA-512 and SHA-512/t of FIPS 180-4. No branch or address depends on the message.
#include "../tables/sha512t.h"
#include "compress512.h"

typedef uint64_t word;
enum { WORDS = 8, BLOCK_LEN = SHA512_BLOCK_LEN, LENGTH_FIELD_LEN = 16 };
enum { IS_BIG_ENDIAN = 1, SWAPS_DIGEST = 1 };
#define COMPRESS sha512_compress
#include "../merkle_damgard.h"

// Sections 5.3.4 to 5.3.6.
uint32_t hash_init(hash_state *s, const hash_config *config, UNUSED uint8_t *prefix) {
  const word *start = config->out_len == 28 ? SHA512_224_START : SHA512_256_START;
  if (config->out_len == 48) start = SQUARE_ROOTS + 8;
  if (config->out_len == 64) sha512_start(s->h);
  else UNROLL for (int i = 0; i < WORDS; i++) s->h[i] = start[i];
  return 0;
}

// Whirlpool of ISO/IEC 10118-3. Its table lookups have addresses that depend on the message.
#include "compress.h"

typedef uint64_t word;
enum { WORDS = 8, BLOCK_LEN = WHIRLPOOL_BLOCK_LEN, LENGTH_FIELD_LEN = WHIRLPOOL_LENGTH_FIELD_LEN };
enum { IS_BIG_ENDIAN = 1, SWAPS_DIGEST = 0 };
#define COMPRESS whirlpool_compress
#include "../merkle_damgard.h"

// It starts from zeros.
uint32_t hash_init(UNUSED hash_state *s, UNUSED const hash_config *config, UNUSED uint8_t *prefix) {
  return 0;
}

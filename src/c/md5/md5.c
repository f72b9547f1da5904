// MD5 of RFC 1321. Unlike SHA-2, it is little-endian. No branch or address depends on the message.
#include "compress.h"

#ifdef __wasm_simd128__
#define MD5_WORD u32x4
#include "steps.h"

NOINLINE static void compress_four(u32x4 h[4], const u32x4 w[16]) {
  md5_steps(h, (const uint8_t *)w);
}
#define COMPRESS_FOUR compress_four
enum { SCHEDULE_WORDS = 16 };
#endif

typedef uint32_t word;
enum { WORDS = 4, BLOCK_LEN = MD5_BLOCK_LEN, LENGTH_FIELD_LEN = 8 };
enum { IS_BIG_ENDIAN = 0, SWAPS_DIGEST = 0 };
#define COMPRESS md5_compress
#include "../merkle_damgard.h"

uint32_t hash_init(hash_state *s, UNUSED const hash_config *config, UNUSED uint8_t *prefix) {
  md5_start(s->h);
  return 0;
}

#ifdef __wasm_simd128__
#include "../merkle_damgard_many.h"

#include "../many.h"

uint32_t hash_many(const hash_state *s, const hash_config *config, const uint8_t *in,
                   const uint32_t *lens, uint32_t count, uint8_t *out) {
  return hash_in_lanes(s, config, in, lens, count, out);
}
#endif

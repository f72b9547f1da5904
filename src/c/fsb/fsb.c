// FSB, of round 1 of the SHA-3 competition, for DIGEST_BITS as 160, 224, 256, 384 or 512. A block
// selects W columns of a matrix, whose XOR is the next chaining value, so addresses depend on the
// message. Bit 0 of a string is the top bit of its byte 0.
#include "../hash.h"
#include "../whirlpool/compress.h"

// The columns taken, the bits in a vector, and the message bits for each column.
#if DIGEST_BITS == 160
enum { W = 80, P = 653, M = 6 };
#elif DIGEST_BITS == 224
enum { W = 112, P = 907, M = 6 };
#elif DIGEST_BITS == 256
enum { W = 128, P = 1061, M = 6 };
#elif DIGEST_BITS == 384
enum { W = 184, P = 1483, M = 5 };
#else
enum { W = 248, P = 1987, M = 5 };
#endif

enum { R = 8 * W, BLOCK_LEN = W * M / 8, VECTORS = 32 << M, WINDOW_LEN = (W + 16) / 16 * 16 };

enum { MAX_VECTORS = 12 }; // As many as x86 has registers for.

struct hash_state {
  uint8_t h[W];
};

// For each vector, its last R bits and then its first R bits. A column is a rotation of a vector,
// and so a stretch of this. A window of the last one may reach into the spare row.
static _Alignas(64) uint8_t unrolled[VECTORS + 1][2 * W];

// A block's columns, sorted by their bit offset, so that each sum is shifted once and not each
// column. Too large for the stack; `hash_absorb` leaves both zero.
static uint32_t windows[8][W]; // Where each starts in `unrolled`, in bits.
static _Alignas(64) uint8_t sums[8][WINDOW_LEN + 16];

// The eight bits from this one on.
INLINE uint8_t byte_at(const uint8_t *bits, uint32_t offset) {
  return (uint8_t)(__builtin_bswap16(LOAD(uint16_t, bits + offset / 8)) >> (8 - offset % 8));
}

void hash_prepare(const uint8_t *pi) {
  for (uint32_t j = 0; j < VECTORS; j++, pi += (P + 7) / 8) {
    ROLLED for (uint32_t i = 0; i < W; i++) unrolled[j][i] = byte_at(pi, P - R + 8 * i);
    __builtin_memcpy(unrolled[j] + W, pi, W);
  }
}

// XORs `vectors` vectors from `at` on, of each window. The sums stay in registers.
INLINE void add_windows(uint8_t *out, const uint32_t *first, const uint32_t *end, int at,
                        int vectors) {
  u64x2 sum[MAX_VECTORS] = {0};
  ROLLED for (; first != end; first++) {
    const uint8_t *window = (const uint8_t *)unrolled + *first / 8;
    UNROLL for (int k = 0; k < vectors; k++) {
      sum[k] = in_order(sum[k] ^ LOAD(u64x2, window + at + 16 * k));
    }
  }
  UNROLL for (int k = 0; k < vectors; k++) STORE(u64x2, out + at + 16 * k, sum[k]);
}

NOINLINE static void compress(uint8_t h[W], const uint8_t *block) {
  uint32_t *ends[8];
  UNROLL for (int shift = 0; shift < 8; shift++) ends[shift] = windows[shift];

  // Eight columns take M whole bytes of the block.
  ROLLED for (uint32_t first = 0; first < W; first += 8, block += M) {
    // In two loads that overlap, since one of eight bytes would reach past the last block.
    uint64_t message = __builtin_bswap64(LOAD(uint32_t, block) |
                                         (uint64_t)LOAD(uint32_t, block + M - 4) << 8 * (M - 4));
    uint64_t chain = LOAD(uint64_t, h + first);
    UNROLL for (uint32_t k = 0; k < 8; k++) {
      uint32_t bits = message >> (64 - M - M * k) & ((1 << M) - 1);
      uint32_t x = ((first + k) << (M + 8)) + (bits << 8) + (uint8_t)(chain >> 8 * k);
      uint32_t start = x / R * 3 * R + R - x; // Bit R - x % R of row x / R.
      *ends[start % 8]++ = start;
    }
  }
  ROLLED for (int shift = 0; shift < 8; shift++) {
    UNROLL for (int at = 0; at < WINDOW_LEN; at += 16 * MAX_VECTORS) {
      add_windows(sums[shift], windows[shift], ends[shift], at,
                  min_u32(MAX_VECTORS, (WINDOW_LEN - at) / 16));
    }
  }

  // Lanes are little-endian and these strings are not, so each byte is shifted by itself.
  uint8_t result[WINDOW_LEN];
  ROLLED for (int at = 0; at < W; at += 16) {
    u64x2 total = LOAD(u64x2, sums[0] + at);
    UNROLL for (int shift = 1; shift < 8; shift++) {
      uint64_t low_bits = 0x0101010101010101 * ((1 << shift) - 1);
      total ^= (LOAD(u64x2, sums[shift] + at) << shift & ~low_bits) ^
               (LOAD(u64x2, sums[shift] + at + 1) >> (8 - shift) & low_bits);
    }
    STORE(u64x2, result + at, total);
  }
  __builtin_memcpy(h, result, W);
}

uint32_t hash_init(UNUSED hash_state *s, UNUSED const hash_config *config, UNUSED uint8_t *prefix) {
  return 0;
}

void hash_absorb(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                 uint8_t *in, uint32_t len) {
  for (uint32_t at = 0; at < len; at += BLOCK_LEN) compress(s->h, in + at);
  wipe(windows, sizeof windows);
  wipe(sums, sizeof sums);
}

void hash_finish(hash_state *s, const hash_config *config, hash_position position, uint8_t *tail,
                 uint32_t len) {
  hash_absorb(s, config, position, tail,
              pad_with_number(tail, len, BLOCK_LEN, 8, 8 * ((uint64_t)position + len)));
}

// The output filter is Whirlpool.
void hash_squeeze(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                  uint8_t *out, UNUSED uint32_t len) {
  __builtin_memcpy(out, s->h, W);
  enum { TAIL_LEN = W % WHIRLPOOL_BLOCK_LEN, WHOLE_LEN = W - TAIL_LEN };
  uint32_t padded_len = WHOLE_LEN + pad_with_number(out + WHOLE_LEN, TAIL_LEN, WHIRLPOOL_BLOCK_LEN,
                                                    WHIRLPOOL_LENGTH_FIELD_LEN, 8 * W);
  uint64_t digest[8] = {0};
  for (uint32_t at = 0; at < padded_len; at += WHIRLPOOL_BLOCK_LEN)
    whirlpool_compress(digest, out + at);
  __builtin_memcpy(out, digest, sizeof digest);
}

// SM3 of GB/T 32905-2016. Unlike SHA-2, it XORs a block's result into the chaining value. No branch
// or address depends on the message. The rounds are scalar. The message expansion runs ahead of
// them, four words at a time.
#include "../vector.h"

// The standard gives no origin for these.
static const uint32_t IV[8] = {0x7380166F, 0x4914B2B9, 0x172442D7, 0xDA8A0600,
                               0xA96F30BC, 0x163138AA, 0xE38DEE4D, 0xB0FB0E4E};
static const uint32_t EARLY_T = 0x79CC4519, LATE_T = 0x7A879D8A;

INLINE uint32_t p0(uint32_t x) { return x ^ rotate_left(x, 9) ^ rotate_left(x, 17); }
INLINE u32x4 p1(u32x4 x) { return x ^ rotate_right(x, 32 - 15) ^ rotate_right(x, 32 - 23); }

// The four words after these sixteen. The last needs the first, whose share is added afterwards.
INLINE u32x4 next_words(u32x4 w0, u32x4 w4, u32x4 w8, u32x4 w12) {
  const u32x4 zero = {0};
  u32x4 w3 = __builtin_shufflevector(w0, w4, 3, 4, 5, 6);
  u32x4 w7 = __builtin_shufflevector(w4, w8, 3, 4, 5, 6);
  u32x4 w10 = __builtin_shufflevector(w8, w12, 2, 3, 4, 5);
  u32x4 w13 = __builtin_shufflevector(w12, zero, 1, 2, 3, 4);
  u32x4 w = p1(w0 ^ w7 ^ rotate_right(w13, 32 - 15)) ^ rotate_right(w3, 32 - 7) ^ w10;
  return w ^ p1(rotate_right(__builtin_shufflevector(zero, w, 1, 2, 3, 4), 32 - 15));
}

// Instead of moving the variables, each round reads A to D, and E to H, one place further on.
INLINE void round_of(uint32_t v[8], int t, uint32_t w, uint32_t w_prime) {
  uint32_t *a = &v[-t & 3], *b = &v[(1 - t) & 3], *c = &v[(2 - t) & 3], *d = &v[(3 - t) & 3];
  uint32_t *e = a + 4, *f = b + 4, *g = c + 4, *h = d + 4;
  uint32_t a12 = rotate_left(*a, 12);
  uint32_t ss1 = rotate_left(a12 + rotate_left(t < 16 ? EARLY_T : LATE_T, t % 32) + *e, 7);
  uint32_t tt1 = *d + w_prime + (t < 16 ? *a ^ *b ^ *c : *b ^ ((*a ^ *b) & (*b ^ *c)));
  uint32_t tt2 = *h + w + (t < 16 ? *e ^ *f ^ *g : *g ^ (*e & (*f ^ *g)));
  OPAQUE(tt1); // SS1 takes longest, so it is added last.
  OPAQUE(tt2);
  *b = rotate_left(*b, 9);
  *f = rotate_left(*f, 19);
  *d = tt1 + (ss1 ^ a12);
  *h = p0(tt2 + ss1);
  KEEP_ORDER(*d);
  KEEP_ORDER(*h);
}

NOINLINE static void compress(uint32_t h[8], const uint8_t *block) {
  u32x4 w[17];
  uint32_t v[8];
  volatile union {
    u32x4 fours[16];
    uint32_t words[64];
  } plain, primed;
  UNROLL for (int i = 0; i < 4; i++) w[i] = swap_bytes(LOAD(u32x4, block + 16 * i));
  UNROLL for (int i = 0; i < 8; i++) v[i] = h[i];

  UNROLL for (int i = 0; i < 16; i++) {
    plain.fours[i] = w[i];
    primed.fours[i] = w[i] ^ w[i + 1];
    if (i + 4 < 17) w[i + 4] = in_order(next_words(w[i], w[i + 1], w[i + 2], w[i + 3]));
    UNROLL for (int t = 4 * i; t < 4 * i + 4; t++) round_of(v, t, plain.words[t], primed.words[t]);
  }
  UNROLL for (int i = 0; i < 8; i++) { ((volatile uint32_t *)h)[i] ^= v[i]; }
}

typedef uint32_t word;
enum { WORDS = 8, BLOCK_LEN = 64, LENGTH_FIELD_LEN = 8 };
enum { IS_BIG_ENDIAN = 1, SWAPS_DIGEST = 1 };
#define COMPRESS compress
#include "../merkle_damgard.h"

uint32_t hash_init(hash_state *s, UNUSED const hash_config *config, UNUSED uint8_t *prefix) {
  UNROLL for (int i = 0; i < WORDS; i++) s->h[i] = IV[i];
  return 0;
}

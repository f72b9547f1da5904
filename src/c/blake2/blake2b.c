#include "blake2b.h"

// Section 2.6.
static const uint64_t IV[8] = {
    0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
    0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179,
};

// Section 2.7: a row to a word, an entry to a hex digit.
static const uint64_t SIGMA[10] = {
    0x0123456789ABCDEF, 0xEA489FD61C02B753, 0xB8C052FDAE367194, 0x7931DCBE265A40F8,
    0x905724AFE1BC683D, 0x2C6A0B834D75FE19, 0xC51FED4A0763928B, 0xDB7EC13950F4862A,
    0x6FE9B308C2D714A5, 0xA2847615FB9E3CD0,
};

// G of section 3.1.
INLINE void mix(uint64_t v[16], int a, int b, int c, int d, uint64_t x, uint64_t y) {
  v[a] += v[b] + x, v[d] = __builtin_rotateright64(v[d] ^ v[a], 32);
  v[c] += v[d], v[b] = __builtin_rotateright64(v[b] ^ v[c], 24);
  v[a] += v[b] + y, v[d] = __builtin_rotateright64(v[d] ^ v[a], 16);
  v[c] += v[d], v[b] = __builtin_rotateright64(v[b] ^ v[c], 63);
}

// F of section 3.2, on the pending block.
NOINLINE static void compress(blake2b_state *s, int is_last) {
  uint64_t v[16];
  UNROLL for (int i = 0; i < 8; i++) v[i] = s->h[i], v[i + 8] = IV[i];
  v[12] ^= s->position += s->pending_len;
  v[14] ^= -(uint64_t)is_last;
  s->pending_len = 0;

  ROLLED for (int round = 0; round < 12; round++) {
    uint64_t sigma = SIGMA[round % 10];
    UNROLL for (int step = 0; step < 8; step++) {
      int a = step % 4, slant = step / 4; // Four columns, then four diagonals.
      mix(v, a, 4 + (a + slant) % 4, 8 + (a + 2 * slant) % 4, 12 + (a + 3 * slant) % 4,
          s->pending[sigma >> (60 - 8 * step) & 15], s->pending[sigma >> (56 - 8 * step) & 15]);
    }
  }
  UNROLL for (int i = 0; i < 8; i++) s->h[i] ^= v[i] ^ v[i + 8];
}

void blake2b_init(blake2b_state *s, uint32_t out_len) {
  __builtin_memcpy(s->h, IV, sizeof IV);
  s->h[0] ^= 0x01010000 | out_len; // The parameter block: depth 1, fanout 1, no key.
  s->position = s->pending_len = 0;
  s->out_len = out_len;
}

void blake2b_update(blake2b_state *s, const void *in, uint32_t in_len) {
  for (uint32_t at = 0, taken; at < in_len; at += taken) {
    if (s->pending_len == BLAKE2B_BLOCK_LEN) compress(s, 0);
    taken = min_u32(BLAKE2B_BLOCK_LEN - s->pending_len, in_len - at);
    __builtin_memcpy((uint8_t *)s->pending + s->pending_len, (const uint8_t *)in + at, taken);
    s->pending_len += taken;
  }
}

void blake2b_final(blake2b_state *s, uint8_t *out) {
  __builtin_memset((uint8_t *)s->pending + s->pending_len, 0, BLAKE2B_BLOCK_LEN - s->pending_len);
  compress(s, 1);
  __builtin_memcpy(out, s->h, s->out_len);
}

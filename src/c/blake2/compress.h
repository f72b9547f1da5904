// The compression function of BLAKE2 (RFC 7693); section numbers refer to it.
// No branch or address depends on the message or the key.
//
// The including file defines BLAKE2_WORD_BITS as 64 or 32. With BLAKE2_LANES as a vector type, one
// call compresses a block of a separate hash in each lane. BLAKE2_COMPACT trades speed for size.
#pragma once

#include "../tables/roots.h"
#include "../vector.h"

#if BLAKE2_WORD_BITS == 64
typedef uint64_t word;
enum { ROUNDS = 12, R1 = 32, R2 = 24, R3 = 16, R4 = 63 };
#else
typedef uint32_t word;
enum { ROUNDS = 10, R1 = 16, R2 = 12, R3 = 8, R4 = 7 };
#endif

#ifdef BLAKE2_LANES
typedef BLAKE2_LANES lanes;
#else
typedef word lanes;
#endif

#ifdef BLAKE2_COMPACT
#define EACH_ROUND ROLLED
#else
#define EACH_ROUND UNROLL
#endif

enum { BLOCK_LEN = 16 * sizeof(word), CHAIN_LEN = 8 * sizeof(word) };

// Section 2.6.
INLINE word iv(int i) { return (word)(SQUARE_ROOTS[i] >> (64 - BLAKE2_WORD_BITS)); }

// Section 2.7: a row to a word, an entry to a hex digit.
static const uint64_t SIGMA[10] = {
    0x0123456789ABCDEF, 0xEA489FD61C02B753, 0xB8C052FDAE367194, 0x7931DCBE265A40F8,
    0x905724AFE1BC683D, 0x2C6A0B834D75FE19, 0xC51FED4A0763928B, 0xDB7EC13950F4862A,
    0x6FE9B308C2D714A5, 0xA2847615FB9E3CD0,
};

// Section 2.5: the state for sequential hashing. Other parameters are XORed into it.
INLINE void start_chain(word h[8], uint32_t out_len, uint32_t key_len) {
  UNROLL for (int i = 0; i < 8; i++) h[i] = iv(i);
  h[0] ^= 0x01010000 | key_len << 8 | out_len;
}

typedef enum { MORE_FOLLOWS, LAST_BLOCK, LAST_BLOCK_OF_LAST_NODE } block_kind;

// Volatile, so that a word is loaded where it is used instead of taking up a register.
typedef const volatile lanes __attribute__((aligned(1), may_alias)) message_word;

// F of section 3.2. `count` is the number of bytes up to the end of this block.
NOINLINE static void compress(lanes h[8], message_word *m, uint64_t count, block_kind kind) {
  const word tweak[8] = {[4] = (word)count, [5] = BLAKE2_WORD_BITS == 32 ? (word)(count >> 32) : 0,
                         [6] = -(word)(kind != MORE_FOLLOWS), [7] = -(word)(kind == LAST_BLOCK_OF_LAST_NODE)};
  lanes v[16];
  UNROLL for (int i = 0; i < 8; i++) v[i] = h[i], v[i + 8] = (lanes){0} + (iv(i) ^ tweak[i]);

  EACH_ROUND for (int round = 0; round < ROUNDS; round++) {
    uint64_t sigma = SIGMA[round % 10];
    // G of section 3.1 in halves, four at a time: on the columns, then on the diagonals.
    UNROLL for (int step = 0; step < 16; step++) {
      int a = step % 4, half = step / 4 % 2, slant = step / 8;
      int b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4, d = 12 + (a + 3 * slant) % 4;
      v[a] += m[sigma >> (60 - 4 * (8 * slant + 2 * a + half)) & 15];
      OPAQUE(v[a]); // The message word is added first, while b is still being computed.
      v[a] += v[b];
      v[d] = rotate_right(v[d] ^ v[a], half ? R3 : R1);
      v[c] += v[d];
      v[b] = rotate_right(v[b] ^ v[c], half ? R4 : R2);
      KEEP_ORDER(v[b]);
    }
  }
  UNROLL for (int i = 0; i < 8; i++) ((volatile lanes *)h)[i] ^= v[i] ^ v[i + 8];
}

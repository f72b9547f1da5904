// What BLAKE2b and BLAKE2s of RFC 7693 have in common; section numbers refer to it. The including
// file defines WORD_BITS as 64 or 32. No branch or address depends on the message or the
// key.
#pragma once

#include "../blake/round.h"
#include "../tables/roots.h"

#if WORD_BITS == 64
enum { ROUNDS = 12, R1 = 32, R2 = 24, R3 = 16, R4 = 63 };
#else
enum { ROUNDS = 10, R1 = 16, R2 = 12, R3 = 8, R4 = 7 };
#endif

enum { BLOCK_LEN = 16 * sizeof(word), CHAIN_LEN = 8 * sizeof(word) };

// Section 2.6.
INLINE word iv(int i) { return (word)(SQUARE_ROOTS[i] >> (64 - WORD_BITS)); }

// Section 2.5: the state for sequential hashing. Other parameters are XORed into it.
INLINE void start_chain(word h[8], uint32_t out_len, uint32_t key_len) {
  UNROLL for (int i = 0; i < 8; i++) h[i] = iv(i);
  h[0] ^= 0x01010000 | key_len << 8 | out_len;
}

typedef enum { MORE_FOLLOWS, LAST_BLOCK, LAST_BLOCK_OF_LAST_NODE } block_kind;

// Section 3.2: v[8 + i] at the start. `count` is the number of bytes up to the end of this block.
INLINE word lower_word(int i, uint64_t count, block_kind kind) {
  const word tweak[8] = {[4] = (word)count,
                         [5] = WORD_BITS == 32 ? (word)(count >> 32) : 0,
                         [6] = -(word)(kind != MORE_FOLLOWS),
                         [7] = -(word)(kind == LAST_BLOCK_OF_LAST_NODE)};
  return iv(i) ^ tweak[i];
}

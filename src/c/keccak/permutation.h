// Keccak-p[1600] of FIPS 202 section 3. No branch or address depends on the state.
//
// The including file defines KECCAK_LANE, which is uint64_t or a vector of them for several states
// at once. It may include this file once for each.
#include "../tables/keccak.h"
#include "../vector.h"

#ifndef KECCAK_FLIPS
// Chi needs ~b & c, which is one instruction on vectors, but three on x86's scalars. While these
// six lanes are kept inverted, most of the NOTs cancel: the designers' lane complementing
// transform.
#define KECCAK_FLIPS (1 << 1 | 1 << 2 | 1 << 8 | 1 << 12 | 1 << 17 | 1 << 20)
// The parities `c` are in scope wherever this is asked, and have the type of a lane.
#define IS_FLIPPED(i) (sizeof(c[0]) == 8 && KECCAK_FLIPS >> (i) & 1)
#define IS_COLUMN_FLIPPED(x)                                                                       \
  (IS_FLIPPED(x) ^ IS_FLIPPED(x + 5) ^ IS_FLIPPED(x + 10) ^ IS_FLIPPED(x + 15) ^ IS_FLIPPED(x + 20))
#endif

// One round. `c` holds the parities of the columns, before and after.
OVERLOADED void keccak_round(volatile KECCAK_LANE *to, volatile KECCAK_LANE *from, KECCAK_LANE c[5],
                             uint64_t constant) {
  KECCAK_LANE d[5];
  UNROLL for (int x = 0; x < 5; x++) {
    d[x] = in_order(c[(x + 4) % 5] ^ rotate_right(c[(x + 1) % 5], 63));
  }

  UNROLL for (int y = 0; y < 5; y++) {
    KECCAK_LANE b[5]; // Theta, rho and pi, for one plane of the result.
    int flipped[5];
    UNROLL for (int x = 0; x < 5; x++) {
      int column = (x + 3 * y) % 5, source = column + 5 * x;
      b[x] = in_order(rotate_right(from[source] ^ d[column], -ROTATIONS[source] & 63));
      flipped[x] = IS_FLIPPED(source) ^ IS_COLUMN_FLIPPED((column + 4) % 5) ^
                   IS_COLUMN_FLIPPED((column + 1) % 5);
    }
    UNROLL for (int x = 0; x < 5; x++) { // Chi and iota.
      int x1 = (x + 1) % 5, x2 = (x + 2) % 5;
      KECCAK_LANE product = (flipped[x1] ? b[x1] : ~b[x1]) & (flipped[x2] ? ~b[x2] : b[x2]);
      KECCAK_LANE result = b[x] ^ (flipped[x] != IS_FLIPPED(x + 5 * y) ? ~product : product);
      if (x == 0 && y == 0) result ^= constant;
      (to + 5 * y)[x] = result; // With one index, Clang would not fold the offset into the store.
      c[x] = in_order(y == 0 ? result : c[x] ^ result);
    }
  }
}

// The last `rounds` of the 24 rounds; an even number. `c` holds the parities of the state's
// columns. The state stays in memory, going back and forth between two copies: it does not fit in
// registers, and engines differ widely in how well they spill.
OVERLOADED void keccak_rounds(volatile KECCAK_LANE *state, KECCAK_LANE c[5], uint32_t rounds) {
  volatile KECCAK_LANE copy[25], *other = copy;
  ROLLED for (uint32_t round = 24 - rounds; round < 24;) {
    // Or Clang would work out all fifty addresses before the loop, to be spilled.
    KEEP_ORDER(state);
    KEEP_ORDER(other);
    // Two rounds to a turn of the loop are faster on words, and one on vectors.
    UNROLL for (int i = 0; i < (sizeof(KECCAK_LANE) == 8 ? 2 : 1); i++) {
      keccak_round(other, state, c, ROUND_CONSTANTS[round++]);
      volatile KECCAK_LANE *result = other;
      other = state, state = result;
    }
  }
}

#undef KECCAK_LANE

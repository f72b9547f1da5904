// One round of SHA-2: step 3 of sections 6.2.2 and 6.4.2 of FIPS 180-4.
//
// The including file defines SHA2_WORD, which is uint32_t, uint64_t, or u32x4 for four messages at
// once. It may include this file once for each.
#include "../vector.h"

#ifndef SHA2_SIGMA
// Sections 4.1.2 and 4.1.3: the XOR of three rotations, first for 32-bit words and then for 64.
#define SHA2_SIGMA(x, i, j, k, i64, j64, k64)                                                      \
  (rotate_right(x, sizeof(x) == 8 ? i64 : i) ^ rotate_right(x, sizeof(x) == 8 ? j64 : j) ^         \
   rotate_right(x, sizeof(x) == 8 ? k64 : k))
#endif

// Instead of moving the eight variables, each round reads them one place further on.
OVERLOADED void sha2_round(SHA2_WORD v[8], int t, SHA2_WORD k_plus_w) {
  SHA2_WORD a = v[(0 - t) & 7], b = v[(1 - t) & 7], c = v[(2 - t) & 7];
  SHA2_WORD e = v[(4 - t) & 7], f = v[(5 - t) & 7], g = v[(6 - t) & 7];
  SHA2_WORD t1 = v[(7 - t) & 7] + k_plus_w;
  OPAQUE(t1); // What does not depend on e is added while e is still being computed.
  t1 += g ^ (e & (f ^ g));
  OPAQUE(t1);
  t1 += SHA2_SIGMA(e, 6, 11, 25, 14, 18, 41);
  v[(3 - t) & 7] += t1;
  KEEP_ORDER(v[(3 - t) & 7]); // The next round needs its e before its a.

  SHA2_WORD both = (a ^ b) & (b ^ c);  // The round before has computed b ^ c.
  if (sizeof both == 16) OPAQUE(both); // Clang would make a select of it, at one more instruction.
  t1 += b ^ both;
  KEEP_ORDER(t1);
  v[(7 - t) & 7] = t1 + SHA2_SIGMA(a, 2, 13, 22, 28, 34, 39);
  KEEP_ORDER(v[(7 - t) & 7]);
}

#undef SHA2_WORD

// The 64 steps of MD5: section 3.4 of RFC 1321.
//
// The including file defines MD5_WORD, which is uint32_t, or u32x4 for four messages at once. It
// may include this file once for each.
#include "../tables/md5.h"
#include "../vector.h"

// Each step waits for b, the result of the one before. So all that can be added without b is added
// first. Instead of moving the four variables, each step reads them one place further on.
OVERLOADED void md5_steps(MD5_WORD h[4], const uint8_t *words) {
  const int SHIFTS[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  const uint32_t *sines = SINES;
  OPAQUE(sines); // An engine would move a constant to the end of the sum.
  MD5_WORD v[4] = {h[0], h[1], h[2], h[3]};

  UNROLL for (int t = 0; t < 64; t++) {
    int round = t / 16, g = (int[]){t, 5 * t + 1, 3 * t + 5, 7 * t}[round] % 16;
    MD5_WORD b = v[(1 - t) & 3], c = v[(2 - t) & 3], d = v[(3 - t) & 3];
    MD5_WORD sum = v[-t & 3] + sines[t] + LOAD(MD5_WORD, words + sizeof sum * g);
    if (round == 1) sum += c & ~d; // The two halves of G share no bit, so they can be added.
    MD5_WORD early = round == 3 ? ~d : c ^ d;
    OPAQUE(sum);
    OPAQUE(early);
    sum += round == 0   ? d ^ (b & early)
           : round == 1 ? b & d
           : round == 2 ? b ^ early
                        : c ^ (b | early);
    v[-t & 3] = b + rotate_right(sum, 32 - SHIFTS[round][t % 4]);
    KEEP_ORDER(v[-t & 3]);
  }
  UNROLL for (int i = 0; i < 4; i++) h[i] += v[i];
}

#undef MD5_WORD

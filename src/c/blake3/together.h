// Moves the nodes of a batch into the lanes of vectors, and back. The including file defines
// TOGETHER_LANES, a vector of uint32_t, and the name COMPRESS_TOGETHER. It may do so once for each
// type.
#include "compress.h"
#include "node.h"

#define WIDTH (int)(sizeof(TOGETHER_LANES) / sizeof(uint32_t))

// Loads `words` words from `offset` bytes after each lane's address.
OVERLOADED void load_lanes(TOGETHER_LANES *out, int words, const uint8_t *const from[],
                           uint32_t offset) {
  UNROLL for (int i = 0; i < words; i += 4) {
    TOGETHER_LANES rows[4];
    UNROLL for (int j = 0; j < 4; j++) load_row(&rows[j], from + j, offset + 4 * i);
    transpose(rows);
    UNROLL for (int j = 0; j < 4; j++) out[i + j] = rows[j];
  }
}

// Stores each lane's eight words, `gap` bytes after those of the lane before.
OVERLOADED void store_lanes(void *out, uint32_t gap, const TOGETHER_LANES in[8]) {
  UNROLL for (int first = 0; first < WIDTH; first += 4) {
    UNROLL for (int i = 0; i < 8; i += 4) {
      u32x4 rows[4];
      UNROLL for (int j = 0; j < 4; j++) rows[j] = ((const u32x4 *)&in[i + j])[first / 4];
      transpose(rows);
      UNROLL for (int j = 0; j < 4; j++)
          STORE(u32x4, (uint8_t *)out + (first + j) * gap + 4 * i, rows[j]);
    }
  }
}

// Compresses the next `len` bytes of every node. A lane without one repeats the first.
NOINLINE static void COMPRESS_TOGETHER(batch *b, uint32_t len) {
  const uint8_t *nodes[WIDTH], *in[WIDTH];
  UNROLL for (uint32_t i = 0; i < WIDTH; i++) {
    nodes[i] = (const uint8_t *)&b->nodes[i < 2 || i < b->count ? i : 0];
  }
  TOGETHER_LANES h[8], m[16], parameters[4];
  load_lanes(h, 8, nodes, offsetof(node, h));
  load_lanes(parameters, 4, nodes, offsetof(node, parameters));
  TOGETHER_LANES left = parameters[LEN];
  parameters[LEN] = (TOGETHER_LANES){0} + BLOCK_LEN;
  for (uint32_t at = 0; at < len; at += BLOCK_LEN) {
    if (at + BLOCK_LEN == len) {
      TOGETHER_LANES is_last = (TOGETHER_LANES)(left <= len);
      parameters[LEN] -= is_last & (len - left);
      parameters[FLAGS] |= is_last & b->end_flags;
    }
    UNROLL for (int i = 0; i < WIDTH; i++) in[i] = ((const node *)nodes[i])->in;
    load_lanes(m, 16, in, at);
    compress_lanes(h, m, parameters, m); // The lower words are not needed, and go over the block.
    parameters[FLAGS] &= ~(uint32_t)CHUNK_START;
  }
  store_lanes(&b->nodes->h, sizeof(node), h);
}

#undef WIDTH
#undef COMPRESS_TOGETHER
#undef TOGETHER_LANES

// The work of `hash_many`, for a hash that takes its blocks one after another. Each lane of a
// vector works on a message of its own, and takes the next as soon as it is done, so that lengths
// may differ freely. Branches and addresses depend on the lengths alone.
//
// The including file's state is `word h[WORDS]`. It defines `lanes`, a vector of words, and
// MAX_PADDED_LEN before it includes this file, and the functions that are only declared here.
#pragma once

#include "hash.h"
#include "vector.h"

enum { LANES = sizeof(lanes) / sizeof(word) };

// One lane's message: its whole blocks where they lie, and a padded copy of the rest.
typedef struct {
  _Alignas(16) uint8_t padded[MAX_PADDED_LEN];
  const uint8_t *message;
  uint32_t whole_len;
  uint32_t at, end; // Offsets in the padded message. They are equal while the lane is idle.
  uint8_t *digest;
} lane_work;

INLINE uint32_t block_len_of(const hash_config *config);

// Writes the `tail_len` bytes that fill no block, and the padding. Returns the length of both.
INLINE uint32_t write_last_blocks(const hash_config *config, uint8_t out[MAX_PADDED_LEN],
                                  const uint8_t *tail, uint32_t tail_len, uint32_t message_len);

// Absorbs whole blocks of one message.
INLINE void absorb_blocks(hash_state *s, const hash_config *config, const uint8_t *in,
                          uint32_t len);

// Absorbs one block in each lane.
static void absorb_lanes(lanes h[WORDS], const hash_config *config,
                         const uint8_t *const blocks[LANES]);

// Words of the final state, with their bytes as the digest has them.
INLINE lanes digest_words(lanes words);

// Fills `len` bytes, rounded up to 16: the tail, `mark`, and zeros. It reads as many, and masks off
// what is not the tail, because an engine's own copy and fill are slow to start.
INLINE void copy_marked(uint8_t *out, uint32_t len, const uint8_t *tail, uint8_t tail_len,
                        uint8_t mark) {
  typedef uint8_t u8x16 __attribute__((vector_size(16)));
  u8x16 offsets = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  uint32_t at = 0;
  ROLLED for (; at <= tail_len; at += 16, offsets += 16) {
    u8x16 kept = LOAD(u8x16, tail + at) & (u8x16)(offsets < tail_len);
    STORE(u8x16, out + at, kept | (mark & (u8x16)(offsets == tail_len)));
  }
  u64x2 zeros = in_order((u64x2){0}); // Or Clang would make a fill of the loop.
  ROLLED for (; at < len; at += 16) STORE(u64x2, out + at, zeros);
}

INLINE void assign(lane_work *work, const hash_config *config, const uint8_t *in, uint32_t len,
                   uint8_t *digest) {
  uint32_t tail_len = len % block_len_of(config), whole_len = len - tail_len;
  work->message = in;
  work->whole_len = whole_len;
  work->at = 0;
  work->end = whole_len + write_last_blocks(config, work->padded, in + whole_len, tail_len, len);
  work->digest = digest;
}

INLINE int is_idle(const lane_work *work) { return work->at == work->end; }

// An idle lane gives any block, and its result is not used.
INLINE const uint8_t *next_block(const lane_work *work) {
  if (work->at < work->whole_len) return work->message + work->at;
  return work->padded + (is_idle(work) ? 0 : work->at - work->whole_len);
}

// Word i of a lane's state.
#define WORD_OF(h, i, lane) (((word __attribute__((may_alias)) *)(h) + (lane))[LANES * (i)])

INLINE void write_digest(uint8_t *out, uint32_t len, lanes h[WORDS], int lane) {
  ROLLED for (uint32_t at = 0; at < len; at += sizeof(lanes), h += LANES) {
    lanes words;
    UNROLL for (int i = 0; i < LANES; i++) words[i] = WORD_OF(h, i, lane);
    u32x4 piece = (u32x4)digest_words(words);
    if (len - at >= sizeof piece) STORE(u32x4, out + at, piece);
    else UNROLL for (uint32_t i = 0; i < 3; i++) {
        if (at + 4 * i < len) STORE(uint32_t, out + at + 4 * i, piece[i]);
      }
  }
}

// One message by itself is faster outside the vectors.
NOINLINE static void finish_alone(lane_work *work, const hash_config *config, lanes h[WORDS],
                                  int lane) {
  hash_state s;
  ROLLED for (int i = 0; i < WORDS; i++) s.h[i] = WORD_OF(h, i, lane);
  ROLLED for (; !is_idle(work); work->at += block_len_of(config))
      absorb_blocks(&s, config, next_block(work), block_len_of(config));
  ROLLED for (int i = 0; i < WORDS; i++) WORD_OF(h, i, lane) = s.h[i];
  write_digest(work->digest, config->out_len, h, lane);
}

// Takes and returns what `hash_many` does.
NOINLINE static uint32_t hash_in_lanes(const hash_state *s, const hash_config *config,
                                       const uint8_t *in, const uint32_t *lens, uint32_t count,
                                       uint8_t *out) {
  uint32_t block_len = block_len_of(config), out_len = config->out_len;
  if (out_len > block_len || out_len % 4 != 0) return 0;

  lanes h[WORDS] = {0};
  lane_work work[LANES] = {0};
  for (uint32_t busy = 0;;) {
    ROLLED for (int lane = 0; lane < LANES && count > 0; lane++) {
      if (!is_idle(&work[lane])) continue;
      UNROLL for (int i = 0; i < WORDS; i++) WORD_OF(h, i, lane) = s->h[i];
      assign(&work[lane], config, in, *lens, out);
      in += *lens++, out += out_len, count--, busy++;
    }
    if (busy <= 1) break;

    const uint8_t *blocks[LANES];
    UNROLL for (int lane = 0; lane < LANES; lane++) blocks[lane] = next_block(&work[lane]);
    absorb_lanes(h, config, blocks);
    ROLLED for (int lane = 0; lane < LANES; lane++) {
      if (is_idle(&work[lane])) continue;
      work[lane].at += block_len;
      if (is_idle(&work[lane])) write_digest(work[lane].digest, out_len, h, lane), busy--;
    }
  }
  ROLLED for (int lane = 0; lane < LANES; lane++) {
    if (!is_idle(&work[lane])) finish_alone(&work[lane], config, h, lane);
  }
  return 1;
}

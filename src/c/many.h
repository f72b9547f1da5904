// The work of `hash_many`, for a hash that takes its blocks one after another. Each lane of a
// vector works on a message of its own, and takes the next as soon as it is done, so that lengths
// may differ freely. Branches and addresses depend on the lengths alone.
//
// The including file's state is `word h[WORDS]`. Before it includes this one, it defines:
//
//   lanes, MAX_PADDED_LEN  A vector of words, and the most that `write_last_blocks` writes.
//   block_len_of(config)
//   write_last_blocks(config, out, tail, tail_len, message_len)
//                          Writes the bytes that fill no block, and the padding. Returns the length
//                          of both.
//   absorb_blocks(s, config, in, len)  Absorbs whole blocks of one message.
//   absorb_lanes(h, config, blocks)    Absorbs one block in each lane.
//   digest_words(words)    Words of the final state, with their bytes as the digest has them.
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

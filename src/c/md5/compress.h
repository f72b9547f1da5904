// The core of MD5 of RFC 1321. No branch or address depends on the message.
#pragma once

#include "../tables/md4.h"

#define MD5_WORD uint32_t
#include "steps.h"

enum { MD5_BLOCK_LEN = 64 };

NOINLINE static void md5_compress(uint32_t h[4], const uint8_t *block) { md5_steps(h, block); }

INLINE void md5_start(uint32_t h[4]) {
  UNROLL for (int i = 0; i < 4; i++) h[i] = COUNTING_WORDS[i];
}

INLINE void md5_write(uint8_t out[16], const uint32_t h[4]) { STORE(u32x4, out, LOAD(u32x4, h)); }

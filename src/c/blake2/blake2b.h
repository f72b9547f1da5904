// BLAKE2b of RFC 7693, unkeyed; section numbers refer to it.
// The last block is flagged, so a full block waits in `pending` until more input arrives.
// No branch or address depends on the message.
#pragma once

#include "../kernel.h"

enum { BLAKE2B_BLOCK_LEN = 128, BLAKE2B_MAX_OUT_LEN = 64 };

typedef struct {
  uint64_t h[8];
  uint64_t position; // Bytes compressed so far.
  uint64_t pending[16];
  uint32_t pending_len, out_len;
} blake2b_state;

void blake2b_init(blake2b_state *s, uint32_t out_len);
void blake2b_update(blake2b_state *s, const void *in, uint32_t in_len);
void blake2b_final(blake2b_state *s, uint8_t *out);

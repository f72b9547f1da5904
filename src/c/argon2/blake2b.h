// Unkeyed BLAKE2b with a buffer of its own, for the short pieces that Argon2 hashes.
// The last block is flagged, so a full block waits in `pending` until more input arrives.
#pragma once

#include "../kernel.h"

enum { BLAKE2B_MAX_OUT_LEN = 64 };

typedef struct {
  uint64_t h[8];
  uint64_t count; // Bytes compressed so far.
  uint64_t pending[16];
  uint32_t pending_len, out_len;
} blake2b_state;

void blake2b_init(blake2b_state *s, uint32_t out_len);
void blake2b_update(blake2b_state *s, const void *in, uint32_t in_len);
void blake2b_final(blake2b_state *s, uint8_t *out);

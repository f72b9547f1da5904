// Argon2d, Argon2i and Argon2id of RFC 9106, and their version 16. Section numbers refer to it.
//
// Every call does a bounded amount of work, so that the caller can report progress, stop, and share
// lanes between threads. The caller checks the parameters, supplies all memory and wipes it, the
// stack included. The kernel has no other state.
//
// Argon2d, and Argon2id after its first half pass, read memory at addresses that depend on the
// password. In Argon2i no branch or address does.
#pragma once

#include "../kernel.h"

typedef enum { ARGON2_D, ARGON2_I, ARGON2_ID } argon2_type;

enum { ARGON2_STATE_LEN = 2048, ARGON2_LANES_AT_ONCE = 2 };
typedef struct argon2_state argon2_state;

// Both pointers are 64-byte aligned. `matrix` has room for `memory_kib` blocks.
EXPORT void argon2_init(argon2_state *s, void *matrix, uint32_t lanes, uint32_t tag_len,
                        uint32_t memory_kib, uint32_t passes, uint32_t version, argon2_type type);

// The password, salt, secret and associated data, in that order: each is announced with its length,
// and then absorbed in any number of pieces.
EXPORT void argon2_announce(argon2_state *s, uint32_t input_len);
EXPORT void argon2_absorb(argon2_state *s, const uint8_t *piece, uint32_t piece_len);
EXPORT void argon2_start(argon2_state *s);

// Computes the blocks from `first`, a multiple of 128, up to `end`, in the segments of `lanes`
// lanes from `lane` on: at most ARGON2_LANES_AT_ONCE. All earlier slices must be complete. Threads
// may fill the segments of one slice at the same time.
EXPORT void argon2_fill(argon2_state *s, uint32_t pass, uint32_t slice, uint32_t lane,
                        uint32_t lanes, uint32_t first, uint32_t end);

// Wipes the blocks from `first` up to `end` in `lanes` lanes from `lane` on, but none beyond the
// segments that were begun: those may not even be paged in.
EXPORT void argon2_wipe_blocks(const argon2_state *s, uint32_t lane, uint32_t lanes, uint32_t first,
                               uint32_t end);

// Writes the next part of the tag and returns its length. `capacity` is at least 64. The first
// calls write nothing: each folds in the last block of a lane, and wipes that block.
EXPORT uint32_t argon2_squeeze(argon2_state *s, uint8_t *out, uint32_t capacity);

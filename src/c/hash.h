// The interface of every hash kernel. src/ts/hash-driver/session.ts is its other side.
//
// A kernel neither buffers nor counts: the caller keeps the input that does not yet fill a stride,
// and passes `position`, the number of bytes so far. The state is then chaining values alone. Its
// bytes are what `save()` stores, so its layout is the same in every build and release, and no
// value of it can lead to an access out of bounds.
#pragma once

#include "kernel.h"

// A byte string, or a number in `value`.
typedef struct {
  const uint8_t *bytes;
  uint32_t value; // A byte string's length.
} hash_option;

// In the order in which the algorithm's TypeScript module lists them, and checked by it.
// A byte string is present in `hash_init`, or if it is marked `atEnd`, in `hash_finish`.
typedef struct {
  uint32_t out_len;
  uint32_t constants[3];
  hash_option options[6];
} hash_config;

// A double, because JavaScript would need a BigInt for a 64-bit integer. Whole, and below 2^53.
typedef double hash_position;

// Each kernel defines it.
typedef struct hash_state hash_state;

// The state starts as zeros. Returns the length of a prefix, such as a key block, that the caller
// must feed ahead of the message: at most a stride. It may use HASH_PADDING_ROOM bytes there.
EXPORT uint32_t hash_init(hash_state *s, const hash_config *config, uint8_t *prefix);

// `len` and `position` are whole strides. The kernel may overwrite the input.
EXPORT void hash_absorb(hash_state *s, const hash_config *config, hash_position position,
                        uint8_t *in, uint32_t len);

// `tail` is the rest of the message, and has HASH_PADDING_ROOM bytes to spare.
enum { HASH_PADDING_ROOM = 512 };
EXPORT void hash_finish(hash_state *s, const hash_config *config, hash_position position,
                        uint8_t *tail, uint32_t len);

// Here `position` counts output. A digest of up to 64 KiB is read in one call.
// `out` has HASH_PADDING_ROOM bytes to spare too.
EXPORT void hash_squeeze(hash_state *s, const hash_config *config, hash_position position,
                         uint8_t *out, uint32_t len);

// Optional, for a tree with no hold-back: `hash_absorb` in two halves, so that threads can share
// the input. `position` is a multiple of HASH_SPAN, and not 0.
//
// `hash_leaves` replaces one span of input by its chaining values, and returns their length: the
// same for every span, and at most HASH_MAX_SPAN_VALUES. `s` is the state at any earlier moment.
// `hash_join` absorbs the values of one or more spans, with `s` at `position`.
enum { HASH_SPAN = 65536, HASH_MAX_SPAN_VALUES = 512 };
EXPORT uint32_t hash_leaves(const hash_state *s, const hash_config *config, hash_position position,
                            uint8_t *span);
EXPORT void hash_join(hash_state *s, const hash_config *config, hash_position position,
                      const uint8_t *values, uint32_t len);

// Optional. Hashes `count` whole messages, several at a time, and writes their digests back to
// back. The messages lie back to back too, with HASH_PADDING_ROOM bytes to spare, and `lens` has
// their lengths. `s` is as `hash_init` left it. Returns 0, and does nothing, if it cannot with this
// config.
EXPORT uint32_t hash_many(const hash_state *s, const hash_config *config, const uint8_t *in,
                          const uint32_t *lens, uint32_t count, uint8_t *out);

// Optional. Called once, with the `table` of the kernel's TypeScript module.
EXPORT void hash_prepare(const uint8_t *table);

// Optional: whatever else the kernel offers. It works on `data` in place.
EXPORT uint32_t hash_operate(const hash_config *config, uint32_t operation, uint32_t argument,
                             uint8_t *data, uint32_t len);

// The padding of SHA-2 and many after it: 0x80, zeros, and `number` big-endian in the last
// `field_len` bytes of a block. Returns the padded length, which is one block or two.
INLINE uint32_t pad_with_number(uint8_t *tail, uint32_t len, uint32_t block_len, uint32_t field_len,
                                uint64_t number) {
  uint32_t padded_len = len + field_len < block_len ? block_len : 2 * block_len;
  __builtin_memset(tail + len, 0, padded_len - len);
  tail[len] = 0x80;
  number = __builtin_bswap64(number);
  __builtin_memcpy(tail + padded_len - sizeof number, &number, sizeof number);
  return padded_len;
}

// The hash that RFSB-509's designers entered in eBASH, and the operations on its compression
// function. Addresses depend on the input, unless the option for constant time is set.
#include "../hash.h"
#include "../sha2/compress.h"
#include "batch.h"

enum { CONSTANT_TIME };
enum { BLOCK_LEN = INPUT_LEN - OUTPUT_LEN };

struct hash_state {
  uint8_t h[OUTPUT_LEN];
};

// Replaces the first 64 bytes of the input by the result.
static void compress_in_place(const hash_config *config, uint8_t input[INPUT_LEN]) {
  if (config->options[CONSTANT_TIME].value) compress_in_constant_time(input, input);
  else compress(input, input);
}

uint32_t hash_init(UNUSED hash_state *s, UNUSED const hash_config *config, UNUSED uint8_t *prefix) {
  return 0;
}

void hash_absorb(hash_state *s, const hash_config *config, UNUSED hash_position position,
                 uint8_t *in, uint32_t len) {
  uint8_t input[INPUT_LEN];
  __builtin_memcpy(input, s->h, OUTPUT_LEN);
  for (uint32_t at = 0; at < len; at += BLOCK_LEN) {
    UNROLL for (int i = 0; i < BLOCK_LEN; i += 16) {
      STORE(u64x2, input + OUTPUT_LEN + i, LOAD(u64x2, in + at + i));
    }
    compress_in_place(config, input);
  }
  __builtin_memcpy(s->h, input, OUTPUT_LEN);
}

// The padding is zeros and the length in bytes, little-endian. It has no marker byte.
void hash_finish(hash_state *s, const hash_config *config, hash_position position, uint8_t *tail,
                 uint32_t len) {
  uint32_t padded_len = len + 8 <= BLOCK_LEN ? BLOCK_LEN : 2 * BLOCK_LEN;
  __builtin_memset(tail + len, 0, padded_len - len);
  STORE(uint64_t, tail + padded_len - 8, (uint64_t)position + len);
  hash_absorb(s, config, position, tail, padded_len);
}

void hash_squeeze(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                  uint8_t *out, UNUSED uint32_t len) {
  uint32_t h[8];
  sha256_start(h);
  sha256_compress(h, s->h);
  pad_with_number(out, 0, SHA256_BLOCK_LEN, 8, 8 * OUTPUT_LEN);
  sha256_compress(h, out);
  sha256_write(out, h);
}

// `data` is an output, then the `count` old bytes from `position` on, then the new ones.
static void update(uint8_t *data, uint32_t position, uint32_t count) {
  const uint8_t *old = data + OUTPUT_LEN, *new = old + count;
  unreduced sum;
  UNROLL for (int k = 0; k < 17; k++) {
    ((volatile uint64_t *)sum.words)[k] = k < 8 ? LOAD(uint64_t, data + 8 * k) : 0;
  }
  ROLLED for (uint32_t i = 0; i < count; i++) {
    uint64_t change[8];
    UNROLL for (int k = 0; k < 8; k++) {
      change[k] = ENTRIES[8 * old[i] + k] ^ ENTRIES[8 * new[i] + k];
    }
    add_entry(&sum, change, position + i);
  }
  reduce(data, &sum);
}

typedef enum { COMPRESS, UPDATE, COUNT_CLAIMS, CHECK_BATCH } rfsb_operation;

uint32_t hash_operate(const hash_config *config, uint32_t operation, uint32_t argument,
                      uint8_t *data, uint32_t len) {
  switch ((rfsb_operation)operation) {
  case COMPRESS:
    compress_in_place(config, data);
    break;
  case UPDATE:
    update(data, argument, (len - OUTPUT_LEN) / 2);
    break;
  case COUNT_CLAIMS:
    for (uint32_t at = 0; at < len; at += sizeof(claim)) count_claim((const claim *)(data + at));
    break;
  case CHECK_BATCH:
    return batch_holds();
  }
  return 0;
}

// CRC-32 (ISO-HDLC, as in RFC 1952), CRC-32C (RFC 3720) and CRC-64/NVME. Each takes a byte's lowest
// bit first, and inverts the remainder at the start and at the end.
// The addresses of table look-ups depend on the message.
#include "../hash.h"
#include "sparse.h"

struct hash_state {
  word crc; // Of the input so far, and so 0 at the start.
};

// A digest has the highest byte first. The same swap reads one and writes one.
INLINE word big_endian(word x) { return FOR_WORD(__builtin_bswap32, __builtin_bswap64)(x); }

enum { LENGTH_BITS = 53 };

// A remainder times zero_runs[k] is that remainder after 2^k more bytes of zeros.
static word zero_runs[LENGTH_BITS];

void hash_prepare(UNUSED const uint8_t *table) {
  prepare_slices();
  word power = X_TO_THE_8;
  ROLLED for (int k = 0; k < LENGTH_BITS; k++, power = multiply(power, power)) zero_runs[k] = power;
}

uint32_t hash_init(UNUSED hash_state *s, UNUSED const hash_config *config, UNUSED uint8_t *prefix) {
  return 0;
}

void hash_absorb(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                 uint8_t *in, uint32_t len) {
  word r = ~s->crc;
  s->crc = ~(len >= MIN_SPARSE_LEN ? take_sparsely(r, in, len) : take_by_slicing(r, in, len));
}

void hash_finish(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                 uint8_t *tail, uint32_t len) {
  s->crc = ~take_by_slicing(~s->crc, tail, len);
}

void hash_squeeze(hash_state *s, UNUSED const hash_config *config, UNUSED hash_position position,
                  uint8_t *out, UNUSED uint32_t len) {
  STORE(word, out, big_endian(s->crc));
}

// The only operation combines the CRCs of two adjacent parts. `data` has their digests and then the
// second's length as a double. The digest of the whole replaces the first.
uint32_t hash_operate(UNUSED const hash_config *config, UNUSED uint32_t operation,
                      UNUSED uint32_t argument, uint8_t *data, UNUSED uint32_t len) {
  word first = big_endian(LOAD(word, data));
  word second = big_endian(LOAD(word, data + sizeof(word)));
  uint64_t second_len = (uint64_t)LOAD(double, data + 2 * sizeof(word));
  ROLLED for (int k = 0; k < LENGTH_BITS; k++) {
    if (second_len >> k & 1) first = multiply(first, zero_runs[k]);
  }
  STORE(word, data, big_endian(first ^ second)); // The inversions cancel.
  return 0;
}

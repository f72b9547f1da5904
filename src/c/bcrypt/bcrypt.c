// bcrypt, of Provos and Mazieres, "A Future-Adaptable Password Scheme" (1999), as `$2b$` computes
// it. Words are big-endian. Only the first 72 bytes of the password count, and a NUL is an ordinary
// byte.
//
// The work area holds the cipher's state. A round of kdf.h is a few of the 2^cost iterations.
//
// The S-boxes are read at addresses that depend on the password.
#include "../kdf.h"
#include "blowfish.h"

enum { PASSWORD, SALT };
enum { KEY_LEN = 4 * SUBKEYS, SALT_LEN = 16, TEXT_WORDS = 6, HASH_LEN = 23 };

// An abridged key schedule runs all of the same code, but stops this far into the state.
enum { ABRIDGED_WORDS = 64 };

// As src/ts/algorithms/bcrypt.ts lists them.
typedef struct {
  uint32_t iterations_per_round, is_sign_extended;
  uint32_t is_abridged; // For the known answer alone: the result is not bcrypt.
} bcrypt_parameters;

struct kdf_state {
  blowfish *cipher;
  bcrypt_parameters p;
  uint8_t password[KEY_LEN], salt[SALT_LEN];
  uint32_t password_len; // With the NUL that follows it.
  uint32_t password_key[SUBKEYS], salt_key[SUBKEYS];
};
_Static_assert(sizeof(kdf_state) <= KDF_STATE_LEN, "the state outgrew its room");

void kdf_init(kdf_state *s, void *work_area, UNUSED uint32_t out_len, const uint32_t *parameters) {
  __builtin_memcpy(&s->p, parameters, sizeof s->p);
  s->cipher = __builtin_align_up(work_area, _Alignof(blowfish));
}

void kdf_absorb(kdf_state *s, uint32_t input, uint32_t input_len, uint32_t at, const uint8_t *bytes,
                uint32_t bytes_len) {
  if (input == SALT) {
    __builtin_memcpy(s->salt + at, bytes, bytes_len);
  } else if (at < KEY_LEN) {
    __builtin_memcpy(s->password + at, bytes, min_u32(bytes_len, KEY_LEN - at));
    s->password_len = min_u32(input_len, KEY_LEN - 1) + 1;
  }
}

// Reads `count` words from the bytes, repeated as often as needed. `$2x$` marks hashes whose writer
// took bytes as signed, so that one from 0x80 on set all the bits above it.
NOINLINE static void read_words(uint32_t *words, uint32_t count, const uint8_t *bytes, uint32_t len,
                                uint32_t is_sign_extended) {
  uint32_t mask = is_sign_extended ? UINT32_MAX : UINT8_MAX;
  ROLLED for (uint32_t i = 0; i < 4 * count; i++) {
    words[i / 4] = words[i / 4] << 8 | ((uint32_t)(int8_t)bytes[i % len] & mask);
  }
}

double kdf_work(kdf_state *s, kdf_count round, UNUSED uint32_t lane, UNUSED uint32_t piece,
                UNUSED kdf_count step, UNUSED uint32_t thread) {
  uint32_t len = s->p.is_abridged ? ABRIDGED_WORDS : BLOWFISH_WORDS;
  if (round == 0) {
    read_words(s->password_key, SUBKEYS, s->password, s->password_len, s->p.is_sign_extended);
    read_words(s->salt_key, SUBKEYS, s->salt, SALT_LEN, 0);
    __builtin_memcpy(s->cipher, PI_WORDS, sizeof PI_WORDS);
    expand_with_salt(s->cipher, s->password_key, s->salt_key, len);
  }
  ROLLED for (uint32_t i = 0; i < s->p.iterations_per_round; i++) {
    expand(s->cipher, s->password_key, len);
    expand(s->cipher, s->salt_key, len);
  }
  return 1;
}

double kdf_wipe(kdf_state *s, UNUSED uint32_t lane, UNUSED uint32_t piece, UNUSED kdf_count step,
                uint32_t is_abandoned) {
  if (is_abandoned) wipe(s->cipher, sizeof s->cipher->words);
  return 1;
}

// The hash is a fixed text, encrypted 64 times over, less its last byte.
uint32_t kdf_squeeze(kdf_state *s, uint8_t *out, UNUSED uint32_t capacity) {
  uint32_t text[TEXT_WORDS] = {0};
  read_words(text, TEXT_WORDS, (const uint8_t *)"OrpheanBeholderScryDoubt", sizeof text, 0);
  // The three blocks take turns, so that the processor can overlap their chains.
  ROLLED for (int times = 0; times < 64; times++) {
    ROLLED for (int i = 0; i < TEXT_WORDS; i += 2) {
      halves x = encrypt(s->cipher, (halves){text[i], text[i + 1]});
      text[i] = x.left, text[i + 1] = x.right;
    }
  }
  ROLLED for (int i = 0; i < HASH_LEN; i++) out[i] = text[i / 4] >> (24 - 8 * (i % 4));
  wipe(s->cipher, sizeof s->cipher->words);
  return HASH_LEN;
}

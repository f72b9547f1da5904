// What the native drivers share: reading jobs, and buffers whose edges the sanitizers guard.
// A job is a row of 32-bit numbers and of byte strings, each after its length.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <valgrind/memcheck.h>

typedef struct {
  uint8_t *bytes;
  uint32_t len;
} string;

static inline uint32_t read_number(FILE *file) {
  uint32_t number;
  if (fread(&number, sizeof number, 1, file) != 1) abort();
  return number;
}

static inline string read_string(FILE *file) {
  uint32_t len = read_number(file);
  uint8_t *bytes = malloc(len + 1);
  if (fread(bytes, 1, len, file) != len) abort();
  return (string){bytes, len};
}

// Under Valgrind, a branch or an address that depends on these bytes is an error.
static inline string read_secret(FILE *file) {
  string secret = read_string(file);
  (void)VALGRIND_MAKE_MEM_UNDEFINED(secret.bytes, secret.len);
  return secret;
}

static inline void print_result(const uint8_t *bytes, uint32_t len) {
  (void)VALGRIND_MAKE_MEM_DEFINED(bytes, len);
  for (uint32_t i = 0; i < len; i++) printf("%02x", bytes[i]);
  printf("\n");
}

enum { BASE_ALIGNMENT = 64 };

// `len` bytes and `room` more, `offset` past an aligned address. They end where their allocation
// does.
static inline uint8_t *place(uint32_t offset, const void *bytes, size_t len, size_t room) {
  void *base;
  if (posix_memalign(&base, BASE_ALIGNMENT, offset + len + room) != 0) abort();
  uint8_t *start = (uint8_t *)base + offset;
  if (len > 0) memcpy(start, bytes, len);
  memset(start + len, 0xA5, room); // A kernel must not count on zeros here.
  return start;
}

static inline void release(const void *placed) {
  free((void *)((uintptr_t)placed & -(uintptr_t)BASE_ALIGNMENT));
}

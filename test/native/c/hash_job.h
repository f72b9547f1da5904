// Runs a hash kernel as src/ts/hash-driver/session.ts does, but gives each call buffers of exactly
// the size that src/c/hash.h promises. ../jobs.js writes the jobs.
#pragma once

#include "../../../src/c/hash.h"
#include "harness.h"

#pragma weak hash_prepare
#pragma weak hash_operate
#pragma weak hash_leaves
#pragma weak hash_join
#pragma weak hash_many

enum { OPTIONS = 6, WINDOW_LEN = 65536 };

typedef struct {
  hash_config config;
  uint32_t is_at_end[OPTIONS];
  uint32_t state_len, stride, hold_back, is_extendable, is_tree;
  string message;
} hash_job;

static void prepare_kernel(FILE *file) {
  string table = read_string(file);
  uint8_t *placed = place(0, table.bytes, table.len, 0);
  if (hash_prepare) hash_prepare(placed);
  release(placed);
  free(table.bytes);
}

static hash_job read_job(FILE *file) {
  hash_job job = {.config.out_len = read_number(file)};
  for (int i = 0; i < 3; i++) job.config.constants[i] = read_number(file);
  job.state_len = read_number(file);
  job.stride = read_number(file);
  job.hold_back = read_number(file);
  job.is_extendable = read_number(file);
  job.is_tree = read_number(file);
  for (uint32_t i = 0, count = read_number(file); i < count; i++) {
    uint32_t is_number = read_number(file);
    job.is_at_end[i] = read_number(file);
    string value = is_number ? (string){NULL, read_number(file)} : read_secret(file);
    job.config.options[i] = (hash_option){value.bytes, value.len};
  }
  job.message = read_secret(file);
  return job;
}

typedef enum { AT_START, BETWEEN, AT_END } moment;

// The config with the byte strings that the kernel may read at this moment, and no others.
static hash_config config_at(const hash_job *job, moment now, uint32_t offset) {
  hash_config config = job->config;
  for (int i = 0; i < OPTIONS; i++) {
    hash_option *option = &config.options[i];
    if (!option->bytes) continue;
    if (now != AT_START && !(now == AT_END && job->is_at_end[i])) option->value = 0;
    option->bytes = place(offset, option->bytes, option->value, 0);
  }
  return config;
}

static void release_config(const hash_config *config) {
  for (int i = 0; i < OPTIONS; i++) release(config->options[i].bytes);
}

// Takes the state from `position` through the rest of the input. Odd offsets go a stride at a time,
// and a tree's by the way that threads take.
static void absorb_all(const hash_job *job, hash_state *s, uint64_t position, string in,
                       uint32_t offset) {
  hash_config config = config_at(job, BETWEEN, offset);
  while (in.len >= job->stride + job->hold_back) {
    uint32_t len = offset % 2 ? job->stride : (in.len - job->hold_back) / job->stride * job->stride;
    int is_span = job->is_tree && offset % 2 && position > 0 && position % HASH_SPAN == 0 &&
                  in.len >= HASH_SPAN;
    if (is_span) len = HASH_SPAN;
    uint8_t *strides = place(offset, in.bytes, len, 0);
    if (is_span) {
      uint32_t values_len = hash_leaves(s, &config, position, strides);
      if (values_len > HASH_MAX_SPAN_VALUES) abort();
      hash_join(s, &config, position, strides, values_len);
    } else {
      hash_absorb(s, &config, position, strides, len);
    }
    release(strides);
    position += len, in.bytes += len, in.len -= len;
  }
  release_config(&config);

  config = config_at(job, AT_END, offset);
  uint8_t *tail = place(offset, in.bytes, in.len, HASH_PADDING_ROOM);
  hash_finish(s, &config, position, tail, in.len);
  release(tail);
  release_config(&config);
}

// The caller frees the output.
static uint8_t *squeeze_all(const hash_job *job, hash_state *s, uint64_t position,
                            uint32_t offset) {
  hash_config config = config_at(job, BETWEEN, offset);
  uint8_t *output = malloc(config.out_len);
  for (uint32_t at = 0, len; at < config.out_len; at += len) {
    len = min_u32(config.out_len - at, job->is_extendable ? 1 + 23 * offset : WINDOW_LEN);
    uint8_t *out = place(offset, NULL, 0, len + HASH_PADDING_ROOM);
    hash_squeeze(s, &config, position + at, out, len);
    memcpy(output + at, out, len);
    release(out);
  }
  release_config(&config);
  return output;
}

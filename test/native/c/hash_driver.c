// Reads jobs for a hash kernel, and prints each one's result at as many alignments as it asks for.
#include "hash_job.h"

static hash_state *start(const hash_job *job, uint8_t *prefix, uint32_t *prefix_len,
                         uint32_t offset) {
  hash_state *s = (hash_state *)place(0, NULL, 0, job->state_len);
  memset(s, 0, job->state_len);
  hash_config config = config_at(job, AT_START, offset);
  *prefix_len = hash_init(s, &config, prefix);
  release_config(&config);
  return s;
}

static void print_digest(const hash_job *job, uint32_t offset) {
  uint8_t *prefix = place(offset, NULL, 0, job->stride + HASH_PADDING_ROOM);
  uint32_t prefix_len;
  hash_state *s = start(job, prefix, &prefix_len, offset);
  string in = {place(0, prefix, prefix_len, job->message.len), prefix_len + job->message.len};
  memcpy(in.bytes + prefix_len, job->message.bytes, job->message.len);

  absorb_all(job, s, 0, in, offset);
  uint8_t *digest = squeeze_all(job, s, 0, offset);
  print_result(digest, job->config.out_len);
  free(digest);
  release(in.bytes), release(prefix), release(s);
}

// Prints what the operation returns, then the start of the data.
static void print_operation(const hash_job *job, uint32_t operation, uint32_t argument,
                            uint32_t offset) {
  uint8_t *data = place(offset, job->message.bytes, job->message.len, 0);
  printf("%u ", hash_operate(&job->config, operation, argument, data, job->message.len));
  print_result(data, min_u32(job->message.len, 64));
  release(data);
}

// Prints the digests back to back, or nothing if the kernel declines.
static void print_many(const hash_job *job, const uint32_t *lens, uint32_t count, uint32_t offset) {
  uint8_t *prefix = place(offset, NULL, 0, job->stride + HASH_PADDING_ROOM);
  uint32_t prefix_len, out_len = count * job->config.out_len;
  hash_state *s = start(job, prefix, &prefix_len, offset);
  uint8_t *in = place(offset, job->message.bytes, job->message.len, HASH_PADDING_ROOM);
  uint8_t *out = place(offset, NULL, 0, out_len);
  print_result(out, hash_many(s, &job->config, in, lens, count, out) ? out_len : 0);
  release(out), release(in), release(prefix), release(s);
}

enum { DIGEST, OPERATION, MANY };

int main(void) {
  prepare_kernel(stdin);
  for (uint32_t jobs = read_number(stdin); jobs > 0; jobs--) {
    uint32_t alignments = read_number(stdin);
    hash_job job = read_job(stdin);
    uint32_t request = read_number(stdin);
    uint32_t count = request == MANY ? read_number(stdin) : request == OPERATION ? 2 : 0;
    uint32_t *numbers = malloc(count * sizeof *numbers);
    for (uint32_t i = 0; i < count; i++) numbers[i] = read_number(stdin);

    for (uint32_t offset = 0; offset < alignments; offset++) {
      if (request == MANY) print_many(&job, numbers, count, offset);
      else if (request == OPERATION) print_operation(&job, numbers[0], numbers[1], offset);
      else print_digest(&job, offset);
    }
    for (int i = 0; i < OPTIONS; i++) free((void *)job.config.options[i].bytes);
    free(job.message.bytes), free(numbers);
  }
}

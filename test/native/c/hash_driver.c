// Reads jobs for a hash kernel, and prints each one's result at as many alignments as it asks for.
#include "hash_job.h"

static void print_digest(const hash_job *job, uint32_t offset) {
  hash_state *s = (hash_state *)place(0, NULL, 0, job->state_len);
  memset(s, 0, job->state_len);
  hash_config config = config_at(job, AT_START, offset);
  uint8_t *prefix = place(offset, NULL, 0, job->stride + HASH_PADDING_ROOM);
  uint32_t prefix_len = hash_init(s, &config, prefix);
  string in = {place(0, prefix, prefix_len, job->message.len), prefix_len + job->message.len};
  memcpy(in.bytes + prefix_len, job->message.bytes, job->message.len);

  absorb_all(job, s, 0, in, offset);
  uint8_t *digest = squeeze_all(job, s, 0, offset);
  print_result(digest, config.out_len);
  free(digest);
  release(in.bytes), release(prefix), release(s), release_config(&config);
}

// Prints what the operation returns, then the start of the data.
static void print_operation(const hash_job *job, uint32_t operation, uint32_t argument,
                            uint32_t offset) {
  uint8_t *data = place(offset, job->message.bytes, job->message.len, 0);
  printf("%u ", hash_operate(&job->config, operation, argument, data, job->message.len));
  print_result(data, min_u32(job->message.len, 64));
  release(data);
}

int main(void) {
  prepare_kernel(stdin);
  for (uint32_t jobs = read_number(stdin); jobs > 0; jobs--) {
    uint32_t alignments = read_number(stdin), is_operation = read_number(stdin);
    uint32_t operation = read_number(stdin), argument = read_number(stdin);
    hash_job job = read_job(stdin);
    for (uint32_t offset = 0; offset < alignments; offset++) {
      if (is_operation) print_operation(&job, operation, argument, offset);
      else print_digest(&job, offset);
    }
    for (int i = 0; i < OPTIONS; i++) free((void *)job.config.options[i].bytes);
    free(job.message.bytes);
  }
}

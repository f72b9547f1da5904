// For libFuzzer: a hash kernel on any state that `restore` would let through. The file named by
// JOBS holds configs; the input picks one, and gives the position, the state and the message.
#include "hash_job.h"

typedef struct __attribute__((packed)) {
  uint8_t job, is_squeezing, offset, position_bits;
  uint16_t message_len;
  uint64_t position;
} choices;

static hash_job *jobs;
static uint32_t job_count;

int LLVMFuzzerInitialize(UNUSED int *argc, UNUSED char ***argv) {
  FILE *file = fopen(getenv("JOBS"), "rb");
  prepare_kernel(file);
  job_count = read_number(file);
  jobs = calloc(job_count, sizeof *jobs);
  for (uint32_t i = 0; i < job_count; i++) jobs[i] = read_job(file);
  return fclose(file);
}

// The input over and over, so that a short one fills any state.
static uint8_t *repeat(const uint8_t *data, size_t size, uint32_t len) {
  uint8_t *bytes = place(0, NULL, 0, len);
  for (uint32_t i = 0; i < len; i++) bytes[i] = data[i % size];
  return bytes;
}

static uint8_t *resume(choices chosen, const uint8_t *data, size_t size, uint32_t offset) {
  const hash_job *job = &jobs[chosen.job % job_count];
  hash_state *s = (hash_state *)repeat(data, size, job->state_len);
  uint64_t position = chosen.position >> (11 + chosen.position_bits % 53);
  if (!(chosen.is_squeezing % 2 && job->is_extendable)) {
    position -= position % job->stride;
    uint32_t len = chosen.message_len % (4 * job->stride) + (position > 0 ? job->hold_back : 0);
    string in = {repeat(data, size, len), len};
    absorb_all(job, s, position, in, offset);
    release(in.bytes);
    position = 0;
  }
  uint8_t *output = squeeze_all(job, s, position, offset);
  release(s);
  return output;
}

// Besides the sanitizers' checks: the result depends neither on alignment nor on the cuts.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  choices chosen;
  if (size <= sizeof chosen) return 0;
  memcpy(&chosen, data, sizeof chosen);
  chosen.position &= ~(1ull << 40); // So that the input and the output end below 2^53.
  data += sizeof chosen, size -= sizeof chosen;

  uint8_t *first = resume(chosen, data, size, 14),
          *second = resume(chosen, data, size, chosen.offset % 16);
  if (memcmp(first, second, jobs[chosen.job % job_count].config.out_len) != 0) abort();
  free(first), free(second);
  return 0;
}

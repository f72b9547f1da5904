// Reads jobs for a kernel on kdf.h, and prints each one's key at as many alignments as it asks for.
#include "../../../src/c/kdf.h"
#include "harness.h"

enum { MAX_INPUTS = 4, LEAST_CAPACITY = 256 };

typedef struct {
  uint32_t work_len, key_len, threads, rounds, lanes, pieces, input_count;
  string parameters, inputs[MAX_INPUTS];
} kdf_job;

static uint8_t *zeros(size_t len) { return memset(place(0, NULL, 0, len), 0, len); }

static void absorb(kdf_state *s, uint32_t number, string input, uint32_t offset) {
  uint32_t at = 0;
  do {
    uint32_t len = min_u32(input.len - at, 120 + offset);
    uint8_t *piece = place(offset, input.bytes + at, len, 0);
    kdf_absorb(s, number, input.len, at, piece, len);
    release(piece);
    at += len;
  } while (at < input.len);
}

// Parts go in the order in which threads claim them. After the rounds of work comes the wipe, and
// after that the wipe of an abandoned job.
static void do_round(const kdf_job *job, kdf_state *s, uint32_t round) {
  for (uint32_t part = 0; part < job->lanes * job->pieces; part++) {
    uint32_t lane = part % job->lanes, piece = part / job->lanes;
    double done = 0;
    for (kdf_count step = 0; done < 1; step++) {
      done = round < job->rounds ? kdf_work(s, round, lane, piece, step, part % job->threads)
                                 : kdf_wipe(s, lane, piece, step, round > job->rounds);
    }
  }
}

static void demand_zeros(const uint8_t *work_area, uint32_t len) {
  if (work_area[0] == 0 && memcmp(work_area, work_area + 1, len - 1) == 0) return;
  fputs("the work area was not wiped\n", stderr);
  exit(1);
}

static void print_key(const kdf_job *job, uint32_t offset) {
  kdf_state *s = (kdf_state *)zeros(KDF_STATE_LEN);
  uint8_t *work_area = zeros(job->work_len);
  uint8_t *parameters = place(0, job->parameters.bytes, job->parameters.len, 0);
  kdf_init(s, work_area, job->key_len, (const uint32_t *)parameters);
  release(parameters);
  for (uint32_t i = 0; i < job->input_count; i++) absorb(s, i, job->inputs[i], offset);
  for (uint32_t round = 0; round <= job->rounds; round++) do_round(job, s, round);

  uint8_t *key = malloc(job->key_len), *window = place(offset, NULL, 0, LEAST_CAPACITY + offset);
  for (uint32_t at = 0, len; at < job->key_len; at += len) {
    len = kdf_squeeze(s, window, LEAST_CAPACITY + offset);
    memcpy(key + at, window, len);
  }
  demand_zeros(work_area, job->work_len);
  do_round(job, s, job->rounds + 1); // A job may still be abandoned now.
  print_result(key, job->key_len);
  free(key);
  release(window), release(work_area), release(s);
}

int main(void) {
  for (uint32_t jobs = read_number(stdin); jobs > 0; jobs--) {
    uint32_t alignments = read_number(stdin);
    kdf_job job;
    job.work_len = read_number(stdin), job.key_len = read_number(stdin);
    job.threads = read_number(stdin), job.rounds = read_number(stdin);
    job.lanes = read_number(stdin), job.pieces = read_number(stdin);
    job.parameters = read_string(stdin);
    job.input_count = read_number(stdin);
    for (uint32_t i = 0; i < job.input_count; i++) job.inputs[i] = read_secret(stdin);
    for (uint32_t offset = 0; offset < alignments; offset++) print_key(&job, offset);
    for (uint32_t i = 0; i < job.input_count; i++) free(job.inputs[i].bytes);
    free(job.parameters.bytes);
  }
}

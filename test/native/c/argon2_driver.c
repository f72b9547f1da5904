// Reads jobs for the Argon2 kernel, and prints each one's tag at as many alignments as it asks for.
#include "../../../src/c/argon2/argon2.h"
#include "harness.h"

enum { PASSWORD, SALT, SECRET, ASSOCIATED_DATA, INPUTS };
enum { SLICES = 4, BLOCK_LEN = 1024, BLOCKS_PER_CALL = 128 };

typedef struct {
  uint32_t lanes, tag_len, memory_kib, passes, version, type;
  string inputs[INPUTS];
} argon2_job;

static void absorb(argon2_state *s, string input, uint32_t offset) {
  argon2_announce(s, input.len);
  for (uint32_t at = 0, len; at < input.len; at += len) {
    len = min_u32(input.len - at, 120 + offset);
    uint8_t *piece = place(offset, input.bytes + at, len, 0);
    argon2_absorb(s, piece, len);
    release(piece);
  }
}

static void print_tag(const argon2_job *job, uint32_t offset) {
  uint32_t segment_len = job->memory_kib / (SLICES * job->lanes);
  argon2_state *s = (argon2_state *)place(0, NULL, 0, ARGON2_STATE_LEN);
  uint8_t *matrix = place(0, NULL, 0, (size_t)SLICES * job->lanes * segment_len * BLOCK_LEN);
  argon2_init(s, matrix, job->lanes, job->tag_len, job->memory_kib, job->passes, job->version,
              job->type);
  for (int i = 0; i < INPUTS; i++) absorb(s, job->inputs[i], offset);
  argon2_start(s);

  for (uint32_t round = 0; round < job->passes * SLICES; round++) {
    for (uint32_t lane = 0, lanes; lane < job->lanes; lane += lanes) {
      lanes = min_u32(ARGON2_LANES_AT_ONCE - offset % 2, job->lanes - lane);
      for (uint32_t first = 0; first < segment_len; first += BLOCKS_PER_CALL) {
        argon2_fill(s, round / SLICES, round % SLICES, lane, lanes, first,
                    min_u32(first + BLOCKS_PER_CALL, segment_len));
      }
    }
  }
  argon2_wipe_blocks(s, 0, job->lanes, 0, SLICES * segment_len - 1);

  uint8_t *tag = malloc(job->tag_len), *window = place(offset, NULL, 0, 64 + offset);
  for (uint32_t at = 0, len; at < job->tag_len; at += len) {
    len = argon2_squeeze(s, window, 64 + offset);
    memcpy(tag + at, window, len);
  }
  argon2_wipe_blocks(s, 0, job->lanes, 0, UINT32_MAX);
  print_result(tag, job->tag_len);
  free(tag);
  release(window), release(matrix), release(s);
}

int main(void) {
  for (uint32_t jobs = read_number(stdin); jobs > 0; jobs--) {
    uint32_t alignments = read_number(stdin);
    argon2_job job;
    job.lanes = read_number(stdin), job.tag_len = read_number(stdin);
    job.memory_kib = read_number(stdin), job.passes = read_number(stdin);
    job.version = read_number(stdin), job.type = read_number(stdin);
    for (int i = 0; i < INPUTS; i++) job.inputs[i] = read_secret(stdin);
    for (uint32_t offset = 0; offset < alignments; offset++) print_tag(&job, offset);
    for (int i = 0; i < INPUTS; i++) free(job.inputs[i].bytes);
  }
}

// The interface of every kernel that derives a key. src/ts/kdf-driver/task.ts is its other side.
//
// The work comes in parts: in each round, each lane has some pieces. A part begins only when all
// earlier rounds are finished, and the earlier pieces of its lane. Parts of different lanes may run
// at the same time on different threads. The `plan` of the kernel's TypeScript module says how many
// there are of each, and how large the work area is.
//
// Every call takes about a millisecond at most, so that the caller can report progress and stop.
// The caller checks the parameters, supplies all memory, and wipes the state and the stacks. A
// kernel has no variables outside them: each thread that joins a job writes the kernel's data anew.
#pragma once

#include "kernel.h"

// Each kernel defines it, and asserts that it fits in KDF_STATE_LEN, which comes from the manifest.
typedef struct kdf_state kdf_state;

// A double, because JavaScript would need a BigInt for a 64-bit integer. Whole, and below 2^53.
typedef double kdf_count;

// The state and the work area are zeros, and 64-byte aligned. `parameters` are those of the plan.
EXPORT void kdf_init(kdf_state *s, void *work_area, uint32_t out_len, const uint32_t *parameters);

// The inputs come in order, each in one or more pieces. `bytes` starts `at` bytes into the input
// numbered `input`, which has `input_len` in all.
EXPORT void kdf_absorb(kdf_state *s, uint32_t input, uint32_t input_len, uint32_t at,
                       const uint8_t *bytes, uint32_t bytes_len);

// Does one step of a part, and returns the fraction of the part that is done. It is called with
// `step` from 0 on until that is 1, on one thread. `thread` is below the plan's number of threads.
EXPORT double kdf_work(kdf_state *s, kdf_count round, uint32_t lane, uint32_t piece, kdf_count step,
                       uint32_t thread);

// One more round, in steps likewise, that wipes the work area. It keeps what `kdf_squeeze` needs,
// unless `is_abandoned`. Then any call before it may have been the last, and it may run a second
// time.
EXPORT double kdf_wipe(kdf_state *s, uint32_t lane, uint32_t piece, kdf_count step,
                       uint32_t is_abandoned);

// Writes the next bytes of the key and returns how many, which may be none. `capacity` is at least
// 256. When the whole key has been read, the work area is zeros.
EXPORT uint32_t kdf_squeeze(kdf_state *s, uint8_t *out, uint32_t capacity);

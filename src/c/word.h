// For a source that is compiled with WORD_BITS as 32 and as 64.
#pragma once

#include "vector.h"

#if WORD_BITS == 64
typedef uint64_t word;
typedef u64x4 row; // Four words.
#define FOR_WORD(if32, if64) if64
#else
typedef uint32_t word;
typedef u32x4 row;
#define FOR_WORD(if32, if64) if32
#endif

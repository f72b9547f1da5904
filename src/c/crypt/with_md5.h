// Makes MD5 the hash of running_hash.h.
#pragma once

#include "../md5/compress.h"

typedef uint32_t word;
enum { WORDS = 4, IS_BIG_ENDIAN = 0 };
#define HASH(verb) md5_##verb

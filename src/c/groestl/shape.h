// The sizes and tables of the Grøstl that COLUMNS and VERSION_2008 choose.
#pragma once

#include "../tables/groestl.h"
#include "../vector.h"

enum { BLOCK_LEN = 8 * COLUMNS, ROUNDS = COLUMNS == 8 ? 10 : 14 };

#if defined(VERSION_2008) && COLUMNS == 8
#define SIZED(table) table##_8_2008
#elif defined(VERSION_2008)
#define SIZED(table) table##_16_2008
#elif COLUMNS == 8
#define SIZED(table) table##_8
#else
#define SIZED(table) table##_16
#endif

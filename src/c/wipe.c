// Linked into every kernel. From JavaScript, filling a shared memory is six times slower.
#include "kernel.h"

void wipe(void *start, size_t len) { __builtin_memset(start, 0, len); }

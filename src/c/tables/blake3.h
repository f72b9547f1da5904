// Written by scripts/wasm/tables.
// clang-format off
#pragma once

#include <stdint.h>

// BLAKE3's message order in each round, first entry leftmost.
static const uint64_t ORDER[7] = {
    0x0123456789ABCDEF, 0x263A704D1BC59EF8, 0x34ACD27E6590BF81, 0xA7C9E3DF40B25816,
    0xCD9BFAE872530164, 0x9EB58CF1D30A2647, 0xBF501986EA2C347D,
};

// Written by scripts/tables.
// clang-format off
#pragma once

#include <stdint.h>

// A hash of the text "SHA-512/256".
static const uint64_t SHA512_256_START[8] = {
    0x22312194FC2BF72C, 0x9F555FA3C84C64C2, 0x2393B86B6F53B151, 0x963877195940EABD,
    0x96283EE2A88EFFE3, 0xBE5E1E2553863992, 0x2B0199FC2C85B8AA, 0x0EB72DDC81C52CA2,
};

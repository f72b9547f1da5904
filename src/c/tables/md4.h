// Written by scripts/wasm/tables.
// clang-format off
#pragma once

#include <stdint.h>

// Hex digits that count up, down and both ways, read as little-endian words.
static const uint32_t COUNTING_WORDS[5] = {
    0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0,
};

// 2^30 times the square roots of 2, 3, 5, 7 and 10.
static const uint32_t SCALED_SQUARE_ROOTS[5] = {
    0x5A827999, 0x6ED9EBA1, 0x8F1BBCDC, 0xA953FD4E, 0xCA62C1D6,
};

// 2^30 times the cube roots of 2, 3, 5 and 7.
static const uint32_t SCALED_CUBE_ROOTS[4] = {
    0x50A28BE6, 0x5C4DD124, 0x6D703EF3, 0x7A6D76E9,
};

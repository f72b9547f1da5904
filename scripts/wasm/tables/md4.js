// What MD5, SHA-1 and RIPEMD-160 inherit from MD4, and carry on in its manner.
import { rootFraction } from './roots.js';

const COUNTING = Buffer.from('0123456789abcdeffedcba9876543210f0e1d2c3', 'hex');

/** The root with 30 bits after the point. */
const scaledRoot = (degree) => (n) =>
  (BigInt(Math.floor(n ** (1 / degree))) << 30n) | rootFraction(BigInt(n), BigInt(degree), 30n);

export const md4 = () => [
  [
    'COUNTING_WORDS',
    32,
    'Hex digits that count up, down and both ways, read as little-endian words.',
    [0, 4, 8, 12, 16].map((at) => COUNTING.readUInt32LE(at)),
  ],
  [
    'SCALED_SQUARE_ROOTS',
    32,
    '2^30 times the square roots of 2, 3, 5, 7 and 10.',
    [2, 3, 5, 7, 10].map(scaledRoot(2)),
  ],
  [
    'SCALED_CUBE_ROOTS',
    32,
    '2^30 times the cube roots of 2, 3, 5 and 7.',
    [2, 3, 5, 7].map(scaledRoot(3)),
  ],
];

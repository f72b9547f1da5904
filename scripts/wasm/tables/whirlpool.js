import { multiply, range, toWord } from './aes.js';

// The two permutations of nibbles that the S-box is built from.
const nibbles = (digits) => [...digits].map((digit) => parseInt(digit, 16));
const E = nibbles('1b9cd6f3e874a250');
const R = nibbles('7cbde49f638a2510');

function sBox(x) {
  const [u, v] = [E[x >> 4], E.indexOf(x & 15)];
  const t = R[u ^ v];
  return 16 * E[u ^ t] + E.indexOf(v ^ t);
}

const rowOf = (x) =>
  toWord([1, 1, 4, 1, 8, 5, 2, 9].map((factor) => multiply(sBox(x), factor, 0x11d)));
const roundConstant = (round) => toWord(range(8).map((j) => sBox(8 * round + j)));

export const whirlpool = () => [
  ['ROW_OF', 64, 'What a byte in column 0 adds to its row.', range(256).map(rowOf)],
  ['ROUND_CONSTANTS', 64, "The S-box's first 80 entries.", range(10).map(roundConstant)],
];

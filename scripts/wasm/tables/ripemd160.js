import { range } from './aes.js';

// The two permutations of a block's words that the designers give.
const RHO = [7, 4, 13, 1, 10, 6, 15, 3, 12, 0, 9, 5, 2, 14, 11, 8];
const pi = (i) => (9 * i + 5) % 16;

/** Each round's order is the one before, through rho. */
const orders = (first, rounds = 5) =>
  rounds === 0
    ? []
    : [
        ...first,
        ...orders(
          first.map((word) => RHO[word]),
          rounds - 1,
        ),
      ];

export const ripemd160 = () => [
  ['LEFT_ORDER', 8, 'The word that each step of the left line takes.', orders(range(16))],
  ['RIGHT_ORDER', 8, 'The same for the right line.', orders(range(16).map(pi))],
];

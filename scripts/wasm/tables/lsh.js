import { rootFraction } from './roots.js';

/** The first row is the fraction of a root of 768372; each word then adds itself, rotated by 8. */
function stepConstants(bits, degree, steps) {
  const fraction = rootFraction(768_372n, degree, 8n * bits);
  const wrap = (x) => BigInt.asUintN(Number(bits), x);
  const words = Array.from({ length: 8 }, (_, i) => wrap(fraction >> (bits * BigInt(7 - i))));
  while (words.length < 8 * steps) {
    const above = words.at(-8);
    words.push(wrap(above + ((above << 8n) | (above >> (bits - 8n)))));
  }
  return words;
}

export const lsh = () => [
  [
    'STEP_CONSTANTS_32',
    32,
    'SC of LSH-256, from the square root of 768372.',
    stepConstants(32n, 2n, 26),
  ],
  [
    'STEP_CONSTANTS_64',
    64,
    'SC of LSH-512, from the cube root of 768372.',
    stepConstants(64n, 3n, 28),
  ],
];

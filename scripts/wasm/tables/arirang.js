import { multiply, range, sBox, toWord } from './aes.js';

/** For each place in a word and each byte there, its share of G. */
function sharesOfG(circulant) {
  const n = circulant.length;
  const substituted = range(256).map(sBox);
  return range(n).flatMap((j) =>
    substituted.map((s) => toWord(range(n).map((i) => multiply(s, circulant[(j - i + n) % n])))),
  );
}

export const arirang = () => [
  ['G_32', 32, 'The S-box of AES, times the circulant 2 3 1 1.', sharesOfG([2, 3, 1, 1])],
  [
    'G_64',
    64,
    'The S-box of AES, times the circulant 1 2 10 9 8 1 4 1.',
    sharesOfG([1, 2, 10, 9, 8, 1, 4, 1]),
  ],
];

import { range } from './aes.js';

const sine = (t) => Math.floor(2 ** 32 * Math.abs(Math.sin(t + 1)));

export const md5 = () => [
  ['SINES', 32, 'The fractions of |sin 1| to |sin 64|, in radians.', range(64).map(sine)],
];

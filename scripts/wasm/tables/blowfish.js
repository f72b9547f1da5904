import { range } from './aes.js';

const WORDS = 18 + 4 * 256;
const GUARD_BITS = 64;

/** Pi times 2^bits, as Euler's sum of 2 * (1 * 2 * ... * k) / (3 * 5 * ... * (2k + 1)). */
function scaledPi(bits) {
  let sum = 0n;
  for (let k = 1n, term = 2n << bits; term > 0n; term = (term * k) / (2n * k + 1n), k++)
    sum += term;
  return sum;
}

export function blowfish() {
  const bits = 32 * WORDS + GUARD_BITS;
  const pi = scaledPi(BigInt(bits));
  const words = range(WORDS).map((i) => BigInt.asUintN(32, pi >> BigInt(bits - 32 * (i + 1))));
  return [['PI_WORDS', 32, "Blowfish's first subkeys and S-boxes: the fraction of pi.", words]];
}

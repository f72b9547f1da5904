function primes(count) {
  const found = [];
  for (let n = 2n; found.length < count; n++) if (found.every((prime) => n % prime)) found.push(n);
  return found;
}

/** The first `bits` bits after the point of the `degree`th root of `n`. */
export function rootFraction(n, degree, bits) {
  let scaledRoot = 0n;
  for (let bit = bits + 16n; bit >= 0n; bit--) {
    const guess = scaledRoot | (1n << bit);
    if (guess ** degree <= n << (bits * degree)) scaledRoot = guess;
  }
  return BigInt.asUintN(Number(bits), scaledRoot);
}

export const squareRoots = (count) => primes(count).map((prime) => rootFraction(prime, 2n, 64n));
export const cubeRoots = (count, bits) =>
  primes(count).map((prime) => rootFraction(prime, 3n, bits));

export const roots = () => [
  [
    'SQUARE_ROOTS',
    64,
    'The fractions of the square roots of the first 16 primes.',
    squareRoots(16),
  ],
  ['CUBE_ROOTS', 32, 'The fractions of the cube roots of the first 64 primes.', cubeRoots(64, 32n)],
  ['CUBE_ROOTS_64', 64, 'The same of the first 80 primes, to 64 bits.', cubeRoots(80, 64n)],
];

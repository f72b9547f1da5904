// The ten message orders of BLAKE and BLAKE2 (RFC 7693 section 2.7), an entry to a hex digit.
const SIGMA = [
  '0123456789ABCDEF',
  'EA489FD61C02B753',
  'B8C052FDAE367194',
  '7931DCBE265A40F8',
  '905724AFE1BC683D',
  '2C6A0B834D75FE19',
  'C51FED4A0763928B',
  'DB7EC13950F4862A',
  '6FE9B308C2D714A5',
  'A2847615FB9E3CD0',
];

/** The first sixteen words of the fraction of pi, by Machin's formula. */
function piWords(bits) {
  const guard = 64n;
  function arctanOfInverse(x) {
    let sum = 0n;
    for (let term = (1n << (16n * bits + guard)) / x, n = 1n; term !== 0n; term /= -x * x, n += 2n)
      sum += term / n;
    return sum;
  }
  const pi = (16n * arctanOfInverse(5n) - 4n * arctanOfInverse(239n)) >> guard;
  return Array.from({ length: 16 }, (_, i) =>
    BigInt.asUintN(Number(bits), pi >> (bits * BigInt(15 - i))),
  );
}

/** In the order of `row_message_index` in src/c/blake/round.h, but for the other half of each G. */
function roundConstants(bits) {
  const pi = piWords(bits);
  return SIGMA.flatMap((sigma) =>
    Array.from({ length: 16 }, (_, at) => {
      const [slant, half, i] = [at >> 3, (at >> 2) & 1, at & 3];
      const g = 4 * slant + ((i + 3 * slant) % 4);
      return pi[parseInt(sigma[2 * g + 1 - half], 16)];
    }),
  );
}

export const blake = () => [
  [
    'SIGMA',
    64,
    'The message orders: a round to a word, an entry to a hex digit.',
    SIGMA.map((sigma) => BigInt(`0x${sigma}`)),
  ],
  ...[32, 64].flatMap((bits) => [
    [`PI_${bits}`, bits, "BLAKE's constants: the fraction of pi.", piWords(BigInt(bits))],
    [
      `ROUND_PI_${bits}`,
      bits,
      'The same, a row for each step of ten rounds.',
      roundConstants(BigInt(bits)),
    ],
  ]),
];

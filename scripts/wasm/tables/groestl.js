import assert from 'node:assert';
import { multiply, range, sBox, toWord } from './aes.js';

const MIX = [2, 2, 3, 4, 5, 3, 5, 7];

/** What a byte in row 0 adds to its column. Row i is byte i of the word. */
const column = (x) => toWord(range(8).map((i) => multiply(sBox(x), MIX[-i & 7])));

// Mike Hamburg's vector-permute S-box inverts a nibble at a time in a tower field. These tables fix
// his choice of basis; `checkTowerField` shows that they give the S-box of AES.
const bytes = (hex) => [...Buffer.from(hex, 'hex')];
const IN_LOW = bytes('00702a5a98e8b2c20878225290e0baca');
const IN_HIGH = bytes('004d7c317d30014c81ccfdb0fcb180cd');
const INVERSE = bytes('8001080d0f06050e020c0b0a09030704');
const DIVIDE = bytes('80070b0f060a0401090805020c0e0d03');
const OUT_U = bytes('00c7bd6f176dd2d078a802c57abfaa15');
const OUT_V = bytes('006abb5fa574e4cffa352b41d1901e8e');

const toTower = (x) => IN_LOW[x & 15] ^ IN_HIGH[x >> 4];
const fromTower = (z) => range(256).find((x) => toTower(x) === z);

function checkTowerField() {
  const look = (table, index) => table[index] ?? 0;
  for (const x of range(256)) {
    const [low, high] = [toTower(x) & 15, toTower(x) >> 4];
    const u = look(INVERSE, INVERSE[high] ^ DIVIDE[low]) ^ low ^ high;
    const v = look(INVERSE, INVERSE[low ^ high] ^ DIVIDE[low]) ^ high;
    assert.equal(look(OUT_U, u) ^ look(OUT_V, v) ^ 0x63, sBox(x));
  }
}

/** The S-box's 0x63 is left out, and comes through the mixing as this, in every byte. */
const OFFSET = toTower(MIX.reduce((sum, factor) => sum ^ multiply(factor, 0x63), 0));

const SHIFTS = {
  8: { p: [0, 1, 2, 3, 4, 5, 6, 7], q: [1, 3, 5, 7, 0, 2, 4, 6] },
  16: { p: [0, 1, 2, 3, 4, 5, 6, 11], q: [1, 3, 5, 11, 0, 2, 4, 6] },
};

// `constant` is what a round adds to a byte of P's or Q's state.
const FINAL = {
  suffix: '',
  shiftsOf: (columns) => SHIFTS[columns],
  constant(permutation, round, row, j) {
    const k = (j << 4) ^ round;
    return permutation === 'p' ? (row === 0 ? k : 0) : 0xff ^ (row === 7 ? k : 0);
  },
};

const FROM_2008 = {
  suffix: '_2008',
  shiftsOf: (columns) => ({ p: SHIFTS[columns].p, q: SHIFTS[columns].p }),
  constant(permutation, round, row, j) {
    if (j > 0) return 0;
    return permutation === 'p' ? (row === 0 ? round : 0) : row === 7 ? round ^ 0xff : 0;
  },
};

function tablesFor(columns, rounds, { suffix, shiftsOf, constant }) {
  const shifts = shiftsOf(columns);
  // With 8 columns, a vector has P's row and Q's side by side. With 16, there are two sets of vectors.
  const sets = columns === 8 ? [['p', 'q']] : [['p'], ['q']];
  const vector = (set, byteAt) =>
    set.flatMap((permutation, half) => range(columns).map((j) => byteAt(permutation, j, half)));

  const shiftMasks = sets.flatMap((set) =>
    range(8).flatMap((row) =>
      vector(set, (permutation, j, half) => 8 * half + ((j + shifts[permutation][row]) % columns)),
    ),
  );
  const constants = sets.flatMap((set) =>
    range(rounds).flatMap((round) =>
      [0, 1, 7].flatMap((row) =>
        vector(set, (permutation, j) => toTower(constant(permutation, round, row, j)) ^ OFFSET),
      ),
    ),
  );
  return [
    [`SHIFTS_${columns}${suffix}`, 8, 'ShiftBytes of P, then of Q.', [...shifts.p, ...shifts.q]],
    [`SHIFT_MASKS_${columns}${suffix}`, 8, 'The same as a swizzle for each row.', shiftMasks],
    [
      `CONSTANTS_${columns}${suffix}`,
      8,
      "In the tower field, with the offset: each round's row 0, rows 1 to 6, and row 7.",
      constants,
    ],
  ];
}

export function groestl() {
  checkTowerField();
  const nibbles = (map) => [1, 16].flatMap((place) => range(16).map((n) => map(n * place)));
  const outputs = [1, 2, 4].flatMap((factor) =>
    [...OUT_U, ...OUT_V].map((x) => toTower(multiply(factor, x))),
  );
  return [
    ['COLUMN_OF', 64, 'SubBytes and MixBytes of a byte in row 0.', range(256).map(column)],
    ['TO_TOWER', 8, 'For the low nibble, then the high one.', nibbles(toTower)],
    ['FROM_TOWER', 8, 'Its inverse.', nibbles(fromTower)],
    ['TOWER_INVERSION', 8, "Hamburg's inverse, then his division.", [...INVERSE, ...DIVIDE]],
    [
      'TOWER_OUTPUTS',
      8,
      'His two output tables, times 1, 2 and 4, back in the tower field.',
      outputs,
    ],
    ['TOWER_OFFSET', 8, "What the S-box's constant becomes in a round.", [OFFSET]],
    ...[FINAL, FROM_2008].flatMap((version) => [
      ...tablesFor(8, 10, version),
      ...tablesFor(16, 14, version),
    ]),
  ];
}

// The kernels' constant tables, computed from their definitions and written to src/c/tables.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './run.js';

function primes(count) {
  const found = [];
  for (let n = 2n; found.length < count; n++) if (found.every((prime) => n % prime)) found.push(n);
  return found;
}

/** The first `bits` bits after the point of the `degree`th root of `n`. */
function rootFraction(n, degree, bits) {
  let scaledRoot = 0n;
  for (let bit = bits + 8n; bit >= 0n; bit--) {
    const guess = scaledRoot | (1n << bit);
    if (guess ** degree <= n << (bits * degree)) scaledRoot = guess;
  }
  return BigInt.asUintN(Number(bits), scaledRoot);
}

function keccakRoundConstants() {
  let register = 1;
  return Array.from({ length: 24 }, () => {
    let constant = 0n;
    for (let j = 0n; j < 7n; j++) {
      if (register & 1) constant |= 1n << (2n ** j - 1n);
      register = (register << 1) ^ (register & 0x80 ? 0x171 : 0);
    }
    return constant;
  });
}

function keccakRotations() {
  const rotations = Array(25).fill(0);
  for (let t = 0, x = 1, y = 0; t < 24; t++, [x, y] = [y, (2 * x + 3 * y) % 5]) {
    rotations[x + 5 * y] = (((t + 1) * (t + 2)) / 2) % 64;
  }
  return rotations;
}

/** For each header, its tables: name, bits in an entry, origin and entries. */
const HEADERS = {
  roots: () => [
    [
      'SQUARE_ROOTS',
      64,
      'The fractions of the square roots of the first 8 primes.',
      primes(8).map((prime) => rootFraction(prime, 2n, 64n)),
    ],
    [
      'CUBE_ROOTS',
      32,
      'The fractions of the cube roots of the first 64 primes.',
      primes(64).map((prime) => rootFraction(prime, 3n, 32n)),
    ],
  ],
  keccak: () => [
    ['ROUND_CONSTANTS', 64, 'FIPS 202 section 3.2.5.', keccakRoundConstants()],
    ['ROTATIONS', 8, 'FIPS 202 section 3.2.2, for lane x + 5y.', keccakRotations()],
  ],
};

function declare([name, bits, origin, entries]) {
  const digits = bits / 4;
  const perLine = Math.floor(96 / (digits + 4));
  const text = entries.map((entry, i) => {
    const literal = `0x${entry.toString(16).toUpperCase().padStart(digits, '0')},`;
    return (i % perLine === 0 ? '\n    ' : ' ') + literal;
  });
  return `// ${origin}\nstatic const uint${bits}_t ${name}[${entries.length}] = {${text.join('')}\n};\n`;
}

export function writeTables() {
  const folder = join(root, 'src/c/tables');
  mkdirSync(folder, { recursive: true });
  const head =
    '// Written by scripts/tables.js.\n// clang-format off\n#pragma once\n\n#include <stdint.h>\n';
  for (const [name, tables] of Object.entries(HEADERS)) {
    writeFileSync(join(folder, `${name}.h`), [head, ...tables().map(declare)].join('\n'));
  }
}

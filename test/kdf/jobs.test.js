import { describe, expect, test } from 'vitest';
import { executeHere } from '../../dist/node/testing.js';
import { pattern } from '../support/bytes.js';
import { abortMidway, deriveHere, deriveOnPool, jobOf, KDF_KERNELS } from '../support/kdf.js';
import { enter, MODES, useFreshPool } from '../support/setups.js';

useFreshPool();

const caseOf = (name) => KDF_KERNELS.find(({ kernel }) => kernel === name).brief;

test.each(MODES)('every job reports progress, and stops on an abort: $mode', async (setup) => {
  await enter(setup);
  for (const { kernel, brief, endless } of KDF_KERNELS) {
    if (endless) await expect(abortMidway(endless), kernel).rejects.toThrow('enough');
    const fractions = [];
    const output = await deriveOnPool(brief, { onProgress: (done) => fractions.push(done) });
    expect(output, kernel).toBe(deriveHere(brief));
    expect(fractions.length, kernel).toBeGreaterThan(1);
    expect(fractions, kernel).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1), kernel).toBe(1);
  }
});

// The least numbers of steps allow each 1 MiB of Salsa20, or 256 KiB of the other hashes.
test.each([
  ['scrypt', { N: 2, r: 2 ** 14, p: 1 }, 8, 8 + 32 + 8],
  ['scrypt', { N: 2 ** 16, r: 1, p: 1 }, 8, 16],
  ['bcrypt', { cost: 8 }, 8, 16],
  ['sha256-crypt', {}, 4096, 64 + 29],
  ['md5-crypt', {}, 4096, 29],
  ['phpass', {}, 4096, 16],
])('%s works in short steps with %o and %i bytes', (kernel, costs, length, leastSteps) => {
  const one = caseOf(kernel);
  const job = jobOf({ ...one, costs: { ...one.costs, ...costs }, password: pattern(length) });
  expect([...executeHere(job, {})].length).toBeGreaterThanOrEqual(leastSteps);
});

describe('an input that the kernel has no room for is refused', () => {
  test.each([
    ['bcrypt', 'salt', 15, 'exactly 16'],
    ['bcrypt', 'salt', 17, 'exactly 16'],
    ['sha256-crypt', 'salt', 17, 'at most 16'],
    ['sha512-crypt', 'salt', 17, 'at most 16'],
    ['md5-crypt', 'salt', 9, 'at most 8'],
    ['phpass', 'salt', 7, 'exactly 8'],
    ['sha512-crypt', 'password', 4097, 'at most 4096'],
  ])('%s: a %s of %i bytes', (kernel, name, length, rule) => {
    expect(() => jobOf({ ...caseOf(kernel), [name]: pattern(length) })).toThrow(
      `${name} must be ${rule} bytes long, got ${length}`,
    );
  });
});

// LSH with lengths in bits.
import { configure, hashStream, hmac, lsh256, lsh512 } from 'hashlanes';
import { expect, test } from 'vitest';
import answers from '../fixtures/lsh-bits.json';
import { decode, hex, pattern } from '../support/bytes.js';
import { EXPORTS } from '../support/hashes.js';
import { fieldsOf, forge, number } from '../support/saved-state.js';
import { BUILDS, thrownBy } from '../support/setups.js';
import { describeWithVectors, loadVectors } from '../support/vectors.js';

function checkVectors(vectors, simd) {
  configure({ simd });
  for (const { hash, input, options, output } of vectors)
    expect(hex(EXPORTS[hash](decode(input), options)), JSON.stringify(options)).toBe(output);
}

test.each(BUILDS)('LSH gives the known answers in bits: $build', ({ simd }) =>
  checkVectors(answers.cases, simd),
);

describeWithVectors('conformance of LSH in bits', () => {
  test.each(BUILDS)('$build', ({ simd }) => checkVectors(loadVectors('lsh-bits'), simd));
});

test.each([128, 65_536, 65_537])('in byte %i, LSH reads the used bits and no others', (length) => {
  const digestWith = (last) =>
    hex(lsh256(pattern(length).with(-1, last), { inputBits: 8 * length - 5 }));
  expect(digestWith(0b101_00000)).toBe(digestWith(0b101_11111));
  expect(digestWith(0b101_00000)).not.toBe(digestWith(0b100_00000));
});

test('outputBits of whole bytes is outputLength, in saved state too', () => {
  const saved = lsh512.create({ outputBits: 224, outputLength: 28 }).update('abc').save();
  expect(saved).toEqual(lsh512.create({ outputLength: 28 }).update('abc').save());
  expect(saved[3]).toBe(1);
});

test.each([0, 96, 104, 105, 2 ** 32 + 100])(
  'saved state of 13 bytes cannot have %i bits',
  (bits) => {
    const fields = fieldsOf(lsh256.create({ outputBits: 100 }).save());
    expect(lsh256.restore(forge(fields.with(-2, number(103)), 2)).digest()).toHaveLength(13);
    const forged = forge(fields.with(-2, number(bits)), 2);
    expect(thrownBy(() => lsh256.restore(forged)).code).toBe('INVALID_STATE');
  },
);

test.each([
  ['abc', { outputBits: 0 }, RangeError, 'outputBits must be at least 1, got 0'],
  ['abc', { outputBits: 257 }, RangeError, 'outputBits must be at most 256, got 257'],
  ['abc', { outputBits: '9' }, TypeError, 'outputBits must be a number, got string'],
  [
    'abc',
    { outputBits: 100, outputLength: 12 },
    RangeError,
    'outputLength must be 13 for outputBits of 100, or left out, got 12',
  ],
  ['abc', { inputBits: 16 }, RangeError, 'inputBits must be 17 to 24 for this input, got 16'],
  ['abc', { inputBits: 25 }, RangeError, 'inputBits must be 17 to 24 for this input, got 25'],
  ['', { inputBits: 1 }, RangeError, 'inputBits must be 0 for this input, got 1'],
  ['', { inputBits: -1 }, RangeError, 'inputBits must be at least 0, got -1'],
  ['a', { inputBits: 1.5 }, RangeError, 'inputBits must be a whole number, got 1.5'],
  ['a', { inputBits: null }, TypeError, 'inputBits must be a number, got null'],
])('LSH refuses bad lengths: case %#', (input, options, type, message) => {
  expect(thrownBy(() => lsh256(input, options))).toEqual(new type(`lsh256: ${message}`));
});

test('only the one call of LSH takes inputBits', async () => {
  const [options, refusal] = [{ inputBits: 7 }, 'unknown option inputBits'];
  expect(() => lsh256.create(options)).toThrow(refusal);
  expect(() => hmac(lsh256, 'key', 'a', options)).toThrow(refusal);
  await expect(hashStream(lsh256, 'a', options)).rejects.toThrow(refusal);
});

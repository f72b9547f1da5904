import { createHash } from 'node:crypto';
import fc from 'fast-check';
import {
  blake2b,
  blake2bp,
  blake2s,
  configure,
  hmac,
  kt128,
  parallelhash128,
  sha256,
  shake128,
  skein256,
} from 'hashlanes';
import { expect, onTestFinished, test } from 'vitest';
import savedStates from '../fixtures/saved-state-v1.json';
import { hex, pattern } from '../support/bytes.js';
import { HASHES } from '../support/hashes.js';
import { inputOf } from '../support/inputs.js';
import { fieldsOf, forge, number, withChecksum } from '../support/saved-state.js';
import { thrownBy } from '../support/setups.js';

const [NAME, OUTPUT_LENGTH, PHASE, POSITION, CHAIN, PENDING, FIRST_OPTION] = Array(7).keys();

test('the format is the documented one', () => {
  const saved = kt128.create({ customization: 'app', outputLength: 9 }).update('abc').save();
  const fields = ['kt128', number(9), number(0), number(0), Buffer.alloc(200), 'abc', 'app'];
  expect(hex(saved)).toBe(hex(forge(fields.map((field) => Buffer.from(field)))));
});

test('a squeezing hasher of format version 1 goes on where it was', () => {
  const hasher = shake128.restore(Buffer.from(savedStates.squeezing, 'base64'));
  const output = createHash('shake128', { outputLength: 500 }).update('abc').digest();
  expect(hex(hasher.squeeze(300))).toBe(hex(output.subarray(200)));
});

test('version 2 adds the length of the message, where version 1 would not tell it', () => {
  const squeezing = shake128.create().update('abc');
  squeezing.squeeze(5);
  for (const [hash, hasher] of [
    [blake2b, blake2b.create({ key: 'key' }).update('abc')],
    [shake128, squeezing],
  ]) {
    const saved = hasher.save();
    expect([saved[3], fieldsOf(saved).at(-1)]).toEqual([2, number(3)]);
    expect(hash.restore(saved).bytesHashed).toBe(3);
  }
  const mac = hmac.create(blake2b, 'key').update('abc');
  expect(hmac.restore(blake2b, mac.save()).bytesHashed).toBe(3);
  const needless = forge([...fieldsOf(sha256.create().save()), number(0)], 2);
  expect(() => sha256.restore(needless)).toThrow('impossible version');
});

test('BLAKE2 of version 1, which may have had a key, does not guess at bytesHashed', () => {
  const saved = Buffer.from(savedStates.blake2b[0].state, 'base64');
  const hasher = blake2b.restore(saved);
  expect(hex(hasher.save())).toBe(hex(saved));
  expect(thrownBy(() => hasher.update('more').bytesHashed)).toMatchObject({
    code: 'INVALID_STATE',
    message: expect.stringContaining('does not tell bytesHashed'),
  });
});

test('a restored hasher does not share the bytes that it came from', () => {
  const saved = kt128.create({ customization: 'app' }).update('abc').save();
  const hasher = kt128.restore(saved);
  saved.fill(0);
  expect(hasher.digest()).toEqual(kt128('abc', { customization: 'app' }));
});

test.each([
  [sha256, NAME, Buffer.from('<b>'), 'belongs to another algorithm'],
  [sha256, NAME, Buffer.from('kt128'), 'belongs to kt128'],
  [sha256, OUTPUT_LENGTH, number(33), 'outputLength'],
  [blake2b, OUTPUT_LENGTH, number(65), 'outputLength'],
  [sha256, PHASE, number(1), 'phase'],
  [kt128, PHASE, number(1), 'pending input'],
  [sha256, POSITION, number(63), 'position'],
  [sha256, POSITION, number(2 ** 53), 'position'],
  [sha256, POSITION, Buffer.alloc(4), 'position'],
  [sha256, CHAIN, Buffer.alloc(33), 'chaining state'],
  [sha256, PENDING, Buffer.alloc(64), 'pending input'],
  [blake2b, PENDING, Buffer.alloc(0), 'pending input'],
  [blake2bp, PENDING, Buffer.alloc(897), 'pending input'],
  [blake2b, FIRST_OPTION, Buffer.alloc(1), 'key'],
  [parallelhash128, FIRST_OPTION, number(0), 'blockSize'],
  [skein256, FIRST_OPTION + 3, number(0x020100), 'tree'],
  [skein256, FIRST_OPTION + 3, number(0x020101), 'chaining state'],
  [sha256, FIRST_OPTION, Buffer.alloc(0), 'wrong fields'],
])('a right checksum does not excuse a wrong field: case %#', (hash, index, field, why) => {
  const saved = hash.create().update(pattern(1000)).save();
  const [fields, version] = [fieldsOf(saved), saved[3]];
  expect(hash.restore(forge(fields, version)).digest()).toEqual(hash(pattern(1000)));
  fields[index] = field;
  expect(thrownBy(() => hash.restore(forge(fields, version)))).toMatchObject({
    code: 'INVALID_STATE',
    message: expect.stringContaining(why),
  });
});

test('a later format version, and text, are refused as such', () => {
  const saved = sha256.create().save();
  expect(() => sha256.restore(forge(fieldsOf(saved), 3))).toThrow('format version 3');
  expect(() => sha256.restore(hex(saved))).toThrow('this is text');
});

test.each(HASHES)('$name: forged state is refused or harmless', (row) => {
  const { hash, plain } = row;
  const other = inputOf(row, pattern(11));
  const body = hash.create(plain).update(pattern(200)).save().subarray(0, -4);
  const before = hash(other, plain);
  const index = fc.oneof(
    fc.nat(70),
    fc.nat(body.length - 1),
    fc.nat(30).map((back) => body.length - 1 - back),
  );
  const edits = fc.array(fc.tuple(index, fc.nat(255)), { minLength: 1, maxLength: 3 });
  const property = fc.property(edits, (changes) => {
    const forged = withChecksum(changes.reduce((bytes, [at, byte]) => bytes.with(at, byte), body));
    let hasher;
    try {
      hasher = hash.restore(forged);
    } catch (error) {
      return error.code === 'INVALID_STATE';
    }
    // A valid output length may be a gibibyte.
    const isShort = fieldsOf(forged)[OUTPUT_LENGTH].readBigUInt64LE() < 100_000;
    if (isShort && fieldsOf(forged)[PHASE][0] === 0) hasher.update(pattern(17_000)).digest();
    return hex(hash(other, plain)) === hex(before);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("BLAKE2s's counter carries into its high word", () => {
  const fields = fieldsOf(blake2s.create().update(pattern(65)).save());
  const later = forge(fields.with(POSITION, number(2 ** 32 + 64)), 2);
  expect(blake2s.restore(later).digest()).not.toEqual(blake2s(pattern(65)));
});

test('the tallest Skein tree stays inside its state', () => {
  const tree = { leaf: 1, fanOut: 1, maxHeight: 255 };
  const fields = fieldsOf(skein256.create({ tree }).update('a').save());
  const hasher = skein256.restore(forge(fields.with(POSITION, number(2 ** 53 - 32))));
  const chains = fieldsOf(hasher.update(pattern(32)).save())[CHAIN];
  // The last block below 2^53 completes a node on each of 48 levels, and begins one on the next.
  const isUsed = (level) => chains.subarray(32 * level, 32 * level + 32).some(Boolean);
  expect([chains.length / 32, isUsed(49), isUsed(50)]).toEqual([51, true, false]);
});

test("HMAC's state is refused if a half of it is squeezing", () => {
  const [absorbing, squeezing] = [shake128.create(), shake128.create()];
  squeezing.squeeze(1);
  const state = forge([Buffer.from('hmac(shake128)'), absorbing.save(), squeezing.save()]);
  expect(() => hmac.restore(shake128, state)).toThrow('impossible phase');
});

test("what is forged into ParallelHash's unused leaf changes no digest, in either build", () => {
  onTestFinished(() => configure({ simd: true }));
  const fields = fieldsOf(parallelhash128.create().save());
  fields[CHAIN].fill(0xff, 200);
  for (const simd of [true, false]) {
    configure({ simd });
    expect(parallelhash128.restore(forge(fields)).update(pattern(20_000)).digest()).toEqual(
      parallelhash128(pattern(20_000)),
    );
  }
});

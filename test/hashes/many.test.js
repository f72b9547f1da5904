// hashMany against a call for each message.
import fc from 'fast-check';
import {
  blake2b,
  configure,
  hashMany,
  keccak256,
  kmac128,
  md5,
  sha224,
  sha256,
  sha512,
  shake128,
} from 'hashlanes';
import { beforeEach, describe, expect, test } from 'vitest';
import { watchBuffers } from '../support/buffers.js';
import { pattern } from '../support/bytes.js';
import { EVERY_HASH_IN_EVERY_BUILD, EXPORTS } from '../support/hashes.js';
import { anyOptions } from '../support/inputs.js';
import { watchMemories } from '../support/memories.js';
import { BUILDS, thrownBy } from '../support/setups.js';

const { dirtyMemories, withoutWipe } = watchMemories();
const SOURCE = pattern(1_000_000);

/** Messages of these lengths, no two of which begin alike. */
const messagesOf = (lengths) => lengths.map((length, i) => SOURCE.subarray(i, i + length));
const upTo = (count) => [...Array(count).keys()];

/** It scans first, since the single calls would wipe some of what hashMany had left. */
function expectDigests(actual, hash, messages, options) {
  expect(dirtyMemories(), 'memories that are not wiped').toBe(0);
  const expected = Buffer.concat(messages.map((message) => hash(message, options)));
  expect(Buffer.from(actual).toString('base64')).toBe(expected.toString('base64'));
}

function check(hash, messages, options) {
  expectDigests(hashMany(hash, messages, options), hash, messages, options);
}

function checkBuffer(hash, count, inputLength, options) {
  const messages = upTo(count).map((i) =>
    SOURCE.subarray(1 + i * inputLength).subarray(0, inputLength),
  );
  const buffer = SOURCE.subarray(1, 1 + count * inputLength);
  expectDigests(hashMany(hash, buffer, { ...options, inputLength }), hash, messages, options);
}

const detach = ({ buffer }) => structuredClone(buffer, { transfer: [buffer] });

beforeEach(() => configure({ simd: true }));

test.each(EVERY_HASH_IN_EVERY_BUILD)('$name, $build', (row) => {
  const { hash, simd, plain } = row;
  configure({ simd });
  if (row.isTuple) return void expect(() => hashMany(hash, [])).toThrow('hashes a tuple');
  const block = hash.blockLength;
  const lengths = [0, 1, block - 1, 3000, block, 0, block + 1, 2 * block, 64, 1025, 7];
  for (const given of [plain, ...fc.sample(anyOptions(row), { seed: 2, numRuns: 2 })]) {
    check(hash, messagesOf(lengths), given);
    checkBuffer(hash, 5, block, given);
  }
});

const IN_LANES = ['sha224', 'sha256', 'md5', 'keccak256', 'sha3_224', 'shake128', 'blake3'];

describe.each(IN_LANES)('the lanes of %s', (name) => {
  const hash = EXPORTS[name];

  test('take every length up to three blocks, in either order', () => {
    const lengths = upTo(3 * hash.blockLength + 2);
    check(hash, messagesOf(lengths));
    check(hash, messagesOf(lengths.toReversed()));
  });

  test('take any mix of lengths', () => {
    const length = fc.oneof(fc.constantFrom(0, 32, 64, 64, 128), fc.nat(200), fc.nat(3000));
    const property = fc.property(fc.array(length, { maxLength: 20, size: 'max' }), (lengths) =>
      check(hash, messagesOf(lengths)),
    );
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  test('take any number of nodes of a Merkle tree, also beside other messages', () => {
    for (const count of upTo(10)) checkBuffer(hash, count, 64);
    for (const other of [0, 56, 63, 65, 128])
      for (const at of upTo(4)) check(hash, messagesOf(Array(9).fill(64).with(at, other)));
  });
});

describe.each(BUILDS)('batches, $build', ({ simd }) => {
  beforeEach(() => configure({ simd }));

  test.each([sha224, keccak256, sha512])('of $name end at a count, or at a size', (hash) => {
    for (const count of [1023, 1024, 1025, 2050]) {
      check(hash, messagesOf(upTo(count).map((i) => i % 70)));
      checkBuffer(hash, count, 3);
    }
    check(hash, messagesOf([5, 6, 262_145, 262_144, 0, 0, 131_072, 131_072, 1, 70_000, 300_000]));
    for (const inputLength of [100_000, 262_144, 262_145]) checkBuffer(hash, 3, inputLength);
  });

  test('hold digests of any length', () => {
    for (const outputLength of [1, 4, 20, 24, 30, 164, 168, 172, 30_000, 70_000])
      check(shake128, messagesOf([1, 2, 200, 4, 5]), { outputLength });
  });
});

test('takes text, buffers and views as a single call does', () => {
  const { buffer } = pattern(40);
  const shared = new SharedArrayBuffer(8);
  const texts = [
    '',
    'plain',
    '\x7f',
    '\x80',
    'naïve',
    '\u0141',
    '😀',
    '\ud800',
    'long'.repeat(70_000),
  ];
  const views = [new DataView(buffer, 3, 9), new Uint32Array(buffer, 4, 2), Buffer.from('node')];
  check(sha256, [...texts, buffer, shared, ...views, new Uint8Array()]);
  for (const whole of [buffer, new Float64Array(buffer)])
    expect(hashMany(md5, whole, { inputLength: 40 })).toEqual(md5(buffer));
  expect(hashMany(md5, shared, { inputLength: 8 })).toEqual(md5(shared));
});

test('gives a new buffer of its own, even for no messages', () => {
  expect(hashMany(md5, [])).toEqual(new Uint8Array());
  expect(hashMany(md5, []).buffer).not.toBe(hashMany(md5, []).buffer);
  expect(hashMany(md5, ['a', 'b']).buffer.byteLength).toBe(32);
});

const EIGHT = new Uint8Array(8);
const NO_INPUTS = 'inputs must be an array, or an ArrayBuffer or a view of one, got';
const NO_INPUT = 'must be a string, an ArrayBuffer or a view of one, got';

test.each(
  [
    [[sha256, 'text'], TypeError, `${NO_INPUTS} string`],
    [[sha256, 'text', { inputLength: 2 }], TypeError, `${NO_INPUTS} string`],
    [[sha256, new Set(['a'])], TypeError, `${NO_INPUTS} Set`],
    [[sha256, ['a', 'b', 3]], TypeError, `inputs[2] ${NO_INPUT} number`],
    [[sha256, Array(2)], TypeError, `inputs[0] ${NO_INPUT} undefined`],
    [
      [sha256, ['a'], { inputLength: 1 }],
      TypeError,
      'inputLength is for one buffer, but inputs is an array',
    ],
    [[sha256, EIGHT], TypeError, 'inputs is one buffer, so inputLength is required'],
    [[sha256, EIGHT, { inputLength: '4' }], TypeError, 'inputLength must be a number, got string'],
    [[sha256, EIGHT, { inputLength: 0 }], RangeError, 'inputLength must be at least 1, got 0'],
    [
      [sha256, EIGHT, { inputLength: 0.5 }],
      RangeError,
      'inputLength must be a whole number, got 0.5',
    ],
    [
      [sha256, EIGHT, { inputLength: 3 }],
      RangeError,
      'inputs must be a multiple of inputLength (3) bytes long, got 8',
    ],
    [[sha256, [], { key: 'k' }], TypeError, 'unknown option key; the options are inputLength'],
    [[kmac128, []], TypeError, `key ${NO_INPUT} undefined`],
    [
      [shake128, ['a', 'b'], { outputLength: 2 ** 29 + 1 }],
      RangeError,
      'the result must be at most 1073741824 bytes long, got 2 digests of 536870913',
    ],
    [[sha256, [], undefined, 'hex'], TypeError, 'got one argument too many, of type string'],
    [
      [() => {}, []],
      TypeError,
      "hash must be one of hashlanes' hash functions, such as sha256, got function",
    ],
  ].map(([args, type, message]) => ({ args, type, message })),
)('refuses: $message', ({ args, type, message }) => {
  const error = thrownBy(() => hashMany(...args));
  expect([error.constructor, error.message]).toEqual([type, `hashMany: ${message}`]);
});

describe("the caller's code", () => {
  const withGetter = (object, name, get) => Object.defineProperty(object, name, { get });

  test.each([sha256, blake2b])('may use $name in any getter', (hash) => {
    const messages = messagesOf([3, 300_000, 64, 64, 64]);
    const hashing = (value) => () => {
      expect(dirtyMemories(), 'no session is open').toBe(0);
      hashMany(hash, ['other', 'messages']);
      return value;
    };
    const trapped = (message) => withGetter(message.subarray(), 'length', hashing(message.length));
    const inputs = new Proxy(messages.map(trapped), { get: (array, key) => hashing(array[key])() });
    expectDigests(hashMany(hash, inputs), hash, messages);
    const options = withGetter({}, 'inputLength', hashing(1));
    expectDigests(
      hashMany(hash, trapped(messages[0]), options),
      hash,
      [0, 1, 2].map((byte) => Uint8Array.of(byte)),
    );
  });

  test('cannot have a detached buffer hashed as empty', () => {
    const [early, late, whole] = [pattern(100), pattern(100), pattern(100)];
    const detaching = (victim, value) => () => detach(victim) && value;
    const afterEarly = withGetter([early, 0], 1, detaching(early, 'b'));
    expectDigests(hashMany(sha256, afterEarly), sha256, [pattern(100), 'b']);
    const beforeLate = withGetter([0, late], 0, detaching(late, 'a'));
    expect(() => hashMany(sha256, beforeLate)).toThrow('hashMany: inputs[1] is detached');
    const options = withGetter({}, 'inputLength', detaching(whole, 50));
    expect(() => hashMany(sha256, whole, options)).toThrow('hashMany: inputs is detached');
  });
});

describe('wiping', () => {
  test('the scan notices a batch that is left behind', () => {
    withoutWipe(() => hashMany(sha256, ['a', 'b']));
    expect(dirtyMemories()).toBe(1);
    hashMany(sha256, ['a', 'b']);
    expect(dirtyMemories()).toBe(0);
  });

  test.each([
    { hash: sha256, options: undefined },
    { hash: blake2b, options: { key: 'a key' } },
  ])('$hash.name leaves only its result, and after an error nothing', ({ hash, options }) => {
    const inputs = ['a secret', ...messagesOf(upTo(1100))];
    const dirtyBuffers = watchBuffers();
    const digests = hashMany(hash, inputs, options);
    expect(dirtyBuffers()).toBe(1);
    digests.fill(0);
    expect(() => hashMany(hash, [...inputs, null], options)).toThrow('inputs[1101]');
    expect([dirtyBuffers(), dirtyMemories()]).toEqual([0, 0]);
  });
});

// The generic layer, through a few of the hashes.
import { createHash, createHmac } from 'node:crypto';
import { inspect } from 'node:util';
import { runInNewContext } from 'node:vm';
import { kt128 as nobleKt128 } from '@noble/hashes/sha3-addons.js';
import {
  blake2b,
  blake2s,
  blake256,
  blake512,
  fromHex,
  hmac,
  kmac128,
  kt128,
  lsh256,
  parallelhash128,
  sha3_256,
  sha256,
  shake128,
  skein512,
  timingSafeEqual,
  toHex,
  turboshake128,
} from 'hashlanes';
import { describe, expect, test } from 'vitest';
import savedStates from '../fixtures/saved-state-v1.json';
import { hex, pattern } from '../support/bytes.js';
import { thrownBy } from '../support/setups.js';

const skeinTree = (changes) =>
  skein512('', { tree: { leaf: 1, fanOut: 1, maxHeight: 2, ...changes } });
const nodeSha256 = (input, encoding = 'hex') => createHash('sha256').update(input).digest(encoding);

test.each([
  ['a string', 'pässword 🔑', Buffer.from('pässword 🔑')],
  ['a lone surrogate', '\ud800', Buffer.from('efbfbd', 'hex')],
  ['an ArrayBuffer', pattern(8).buffer, pattern(8)],
  ['a wider view', new Uint16Array(pattern(8).buffer, 2, 2), pattern(6).subarray(2)],
  ['a view from another realm', runInNewContext('Uint8Array.of(0, 1, 2)'), pattern(3)],
  ['a shared view', new Uint8Array(new SharedArrayBuffer(100)), new Uint8Array(100)],
])('input may be %s', (_, input, bytes) => {
  expect(hex(sha256(input))).toBe(nodeSha256(bytes));
  expect(sha256.create().update(input).digest('hex')).toBe(nodeSha256(bytes));
});

test('a digest is a fresh array, hex or base64', () => {
  const [first, second] = [sha256('a'), sha256('b')];
  expect([first.buffer.byteLength, hex(first), hex(second)]).toEqual([
    32,
    nodeSha256('a'),
    nodeSha256('b'),
  ]);
  expect(sha256.create().update('a').digest('base64')).toBe(nodeSha256('a', 'base64'));
});

test('a hasher keeps no argument, and shows no key', () => {
  const [customization, input] = [pattern(10), pattern(20)];
  const hasher = kt128.create({ customization }).update(input);
  expect([customization, input]).toEqual([pattern(10), pattern(20)]);
  customization.fill(0);
  input.fill(0);
  expect(inspect(hasher, { showHidden: true, depth: 9 })).not.toContain('Uint8Array');
  expect(hasher.digest()).toEqual(nobleKt128(pattern(20), { personalization: pattern(10) }));
});

test('fifty thousand hashers can be open at once', () => {
  const hashes = [sha256, kt128, blake2b];
  const hashers = Array.from({ length: 50_000 }, (_, i) => hashes[i % 3].create().update(`${i}`));
  const wrong = hashers.filter(
    (hasher, i) => hasher.update('!').digest('hex') !== toHex(hashes[i % 3](`${i}!`)),
  );
  expect(wrong).toEqual([]);
});

test('an option may be longer than the memory of the kernel', () => {
  const customization = pattern(3_000_000);
  expect(kt128('a', { customization })).toEqual(
    nobleKt128(Buffer.from('a'), { personalization: customization }),
  );
  expect(kt128('a')).toEqual(nobleKt128(Buffer.from('a')));
});

test('output may be longer than the window', () => {
  const outputLength = 200_001;
  expect(toHex(shake128('a', { outputLength }))).toBe(
    createHash('shake128', { outputLength }).update('a').digest('hex'),
  );
});

test("Skein's output may be too, and each block of it is another", () => {
  const output = Buffer.from(skein512('a', { outputLength: 64 * 2100 }));
  expect(new Set(output.toString('hex').match(/.{128}/g)).size).toBe(2100);
});

test("BLAKE2's short salt and personalization are padded with zeros", () => {
  expect(blake2s('', { salt: 'ab', personalization: 'c' })).toEqual(
    blake2s('', { salt: 'ab'.padEnd(8, '\0'), personalization: 'c'.padEnd(8, '\0') }),
  );
});

test("ParallelHash's default block size is 8,192", () => {
  expect(parallelhash128('a')).toEqual(parallelhash128('a', { blockSize: 8192 }));
});

describe('the order of calls', () => {
  test.each(['update', 'digest', 'clone', 'save', 'squeeze'])(
    '%s cannot follow digest',
    (method) => {
      const hasher = kt128.create();
      hasher.digest();
      expect(thrownBy(() => hasher[method]())).toMatchObject({
        code: 'INVALID_STATE',
        message: `kt128: ${method}() cannot follow digest()`,
      });
    },
  );

  test.each(['update', 'digest'])('%s cannot follow squeeze', (method) => {
    const hasher = kt128.create();
    expect(hasher.squeeze(0)).toEqual(new Uint8Array());
    expect(thrownBy(() => hasher[method]()).code).toBe('INVALID_STATE');
    expect(hasher.squeeze(32)).toEqual(kt128(''));
  });

  test('a refused call leaves the hasher as it was', () => {
    const hasher = kt128.create().update('a');
    expect(() => hasher.update(1)).toThrow(TypeError);
    expect(() => hasher.digest('utf8')).toThrow(TypeError);
    expect(() => hasher.squeeze(-1)).toThrow(RangeError);
    expect(hasher.update('b').digest()).toEqual(kt128('ab'));
  });
});

test.each(
  [
    [
      () => sha256(5),
      TypeError,
      'sha256: input must be a string, an ArrayBuffer or a view of one, got number',
    ],
    [
      () => sha256('', { outputLength: 32 }),
      TypeError,
      'sha256: unknown option outputLength; there are no options',
    ],
    [() => sha256('', 'hex'), TypeError, 'sha256: options must be an object, got string'],
    [() => kt128('', { dkLen: 8 }), TypeError, 'kt128: unknown option dkLen; use outputLength'],
    [
      () => kt128('', { outputLength: 0 }),
      RangeError,
      'kt128: outputLength must be at least 1, got 0',
    ],
    [
      () => kt128('', { outputLength: 2 ** 30 + 1 }),
      RangeError,
      'outputLength must be at most 1073741824',
    ],
    [
      () => kt128.create().squeeze(2 ** 30 + 1),
      RangeError,
      'kt128.squeeze: length must be at most 1073741824',
    ],
    [
      () => blake2b('', { outputLength: 65 }),
      RangeError,
      'blake2b: outputLength must be at most 64, got 65',
    ],
    [
      () => blake2s.create({ key: pattern(33) }),
      RangeError,
      'blake2s.create: key must be at most 32 bytes long, got 33',
    ],
    [
      () => blake2b('', { salt: pattern(17) }),
      RangeError,
      'salt must be at most 16 bytes long, got 17',
    ],
    [
      () => blake256('', { salt: '' }),
      RangeError,
      'blake256: salt must be exactly 16 bytes long, got 0',
    ],
    [
      () => blake512('', { salt: pattern(33) }),
      RangeError,
      'blake512: salt must be exactly 32 bytes long, got 33',
    ],
    [
      () => lsh256('', { outputLength: 33 }),
      RangeError,
      'lsh256: outputLength must be at most 32, got 33',
    ],
    [() => skeinTree({ leaf: 0 }), RangeError, 'skein512: tree.leaf must be at least 1, got 0'],
    [
      () => skeinTree({ fanOut: 256 }),
      RangeError,
      'skein512: tree.fanOut must be at most 255, got 256',
    ],
    [
      () => skeinTree({ maxHeight: 1 }),
      RangeError,
      'skein512: tree.maxHeight must be at least 2, got 1',
    ],
    [
      () => skeinTree({ leaf: undefined }),
      TypeError,
      'skein512: tree.leaf must be a number, got undefined',
    ],
    [
      () => skeinTree({ fanout: 1 }),
      TypeError,
      'unknown option fanout; the options are leaf, fanOut, maxHeight',
    ],
    [
      () => skein512('', { tree: true }),
      TypeError,
      'skein512: tree must be an object, got boolean',
    ],
    [() => turboshake128('', { domain: 0x80 }), RangeError, 'domain must be at most 127, got 128'],
    [
      () => parallelhash128('', { blockSize: 0 }),
      RangeError,
      'blockSize must be at least 1, got 0',
    ],
    [() => kmac128(''), TypeError, 'kmac128: key must be a string'],
    [() => kmac128('', { key: undefined }), TypeError, 'kmac128: key must be a string'],
    [() => sha256.restore(null), TypeError, 'sha256.restore: the state must be'],
    [
      () => hmac('sha256', '', ''),
      TypeError,
      "hmac: hash must be one of hashlanes' hash functions",
    ],
    [() => hmac(sha256, undefined, ''), TypeError, 'hmac: key must be a string'],
    [
      () => hmac(shake128, '', '', { outputLength: 169 }),
      RangeError,
      "at most shake128's block length, 168",
    ],
    [() => fromHex('abc'), RangeError, 'even number of digits, got 3'],
    [() => fromHex('0xab'), RangeError, 'at index 1'],
    [() => fromHex(pattern(2)), TypeError, 'fromHex: text must be a string'],
    [() => timingSafeEqual('a', undefined), TypeError, 'timingSafeEqual: b must be'],
  ].map(([call, type, message]) => ({ call, type, message })),
)('refuses with: $message', ({ call, type, message }) => {
  expect(call).toThrow(type);
  expect(call).toThrow(message);
});

describe('hmac', () => {
  test.each([
    ['sha256', sha256],
    ['sha3-256', sha3_256],
    ['blake2b512', blake2b],
  ])('agrees with node:crypto on %s', (name, hash) => {
    for (let length = 0; length <= 2 * hash.blockLength; length++) {
      const [key, message] = [pattern(length), pattern(3 * length)];
      const expected = createHmac(name, key).update(message).digest('hex');
      expect(hex(hmac(hash, key, message))).toBe(expected);
      const started = hmac.create(hash, key).update(message.subarray(0, length));
      const resumed = hmac.restore(hash, started.clone().save());
      for (const hasher of [started, resumed])
        expect(hasher.update(message.subarray(length)).digest('hex')).toBe(expected);
    }
  });

  test('restores the state of format version 1', () => {
    const state = Buffer.from(savedStates.hmac, 'base64');
    // RFC 4231, test case 2.
    expect(hmac.restore(sha256, state).update('want for nothing?').digest('hex')).toBe(
      '5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843',
    );
    expect(() => sha256.restore(state)).toThrow('belongs to hmac(sha256)');
    expect(() => hmac.restore(blake2b, state)).toThrow('belongs to hmac(sha256)');
  });
});

test('toHex and fromHex agree with Buffer on every byte', () => {
  const bytes = Uint8Array.from({ length: 10_000 }, (_, i) => i);
  const text = Buffer.from(bytes).toString('hex');
  expect(toHex(bytes)).toBe(text);
  expect([fromHex(text), fromHex(text.toUpperCase()), fromHex('')]).toEqual([
    bytes,
    bytes,
    new Uint8Array(),
  ]);
});

test('timingSafeEqual compares bytes and lengths', () => {
  expect([timingSafeEqual('ab', Buffer.from('ab')), timingSafeEqual('', '')]).toEqual([true, true]);
  for (const other of ['aB', 'Ab', 'a', 'ab\0']) expect(timingSafeEqual('ab', other)).toBe(false);
});

// The copies of secrets that the library makes in JavaScript's own memory.
import { createHash } from 'node:crypto';
import * as h from 'hashlanes';
import { expect, onTestFinished, test, vi } from 'vitest';
import { rejectionOf, SALT, TINY, useFreshPool } from './support/setups.js';

useFreshPool();

const SECRET = 'a secret of more than sixty-four bytes, which HMAC must hash before it can use it';
const LONG_KEY = SECRET.repeat(64);
const sha256 = (...parts) =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest();
const innerPad = Buffer.alloc(64).map((_, i) => 0x36 ^ (Buffer.from('key')[i] ?? 0));

const STORED = '$argon2i$m=256,t=2,p=2$c29tZXNhbHQ$tsEVYKap1h6scGt5ovl9aLRGOqOth+AMB+KwHpDFZPs';
const LONG_TAG = { ...TINY, outputLength: 2 ** 23 };

/** Aborts once the tag has its first bytes: the only long array that is written to. */
async function abortWhileSqueezing(arrays) {
  const controller = new AbortController();
  const outcome = rejectionOf(h.argon2id('', SALT, { ...LONG_TAG, signal: controller.signal }));
  const hasBegun = (array) => array.length === LONG_TAG.outputLength && array.some(Boolean);
  while (![...new Set(arrays())].some(hasBegun)) await new Promise(setImmediate);
  controller.abort();
  await outcome;
  await h.shutdown();
}

test.each([
  ['a key, after one call', SECRET, () => h.kmac128('', { key: SECRET })],
  [
    'a key, when a later option is wrong',
    SECRET,
    () => expect(() => h.skein512('', { key: SECRET, nonce: 1 })).toThrow(),
  ],
  // With short input, one call of `hmac` keeps both digests in the kernel's memory.
  [
    "the platform's digest of HMAC's long key",
    sha256(LONG_KEY),
    () => h.hmac(h.sha256, LONG_KEY, ''),
  ],
  [
    'the inner digest of an HMAC hasher',
    sha256(innerPad, 'message'),
    () => h.hmac.create(h.sha256, 'key').update('message').digest(),
  ],
  ['text in a stream', SECRET, () => h.hashStream(h.sha256, [SECRET])],
  [
    'a password, when its costs are refused',
    SECRET,
    () => rejectionOf(h.argon2id(SECRET, SALT, { ...TINY, memoryKiB: 2 ** 25 })),
  ],
  // The stored hash differs in its last byte, so that only the computed one holds these bytes.
  [
    'the hash that verifyPassword computes',
    Buffer.from(STORED.slice(-43), 'base64'),
    () => h.verifyPassword(STORED.replace(/s$/, 'A'), 'password'),
  ],
  [
    'an unfinished key',
    Buffer.from(h.argon2idSync('', SALT, LONG_TAG).subarray(0, 32)),
    abortWhileSqueezing,
  ],
])('%s is wiped', async (_, secret, act) => {
  h.configure({ threads: 0 });
  const typedArray = Object.getPrototypeOf(Uint8Array.prototype);
  const [set, slice, encode] = [
    vi.spyOn(typedArray, 'set'),
    vi.spyOn(typedArray, 'slice'),
    vi.spyOn(TextEncoder.prototype, 'encode'),
  ];
  const holds = (array) =>
    Buffer.from(array.buffer, array.byteOffset, array.byteLength).includes(secret);
  let wipes = 0;
  const { fill } = typedArray;
  vi.spyOn(typedArray, 'fill').mockImplementation(function (...args) {
    if (holds(this)) wipes++;
    return fill.apply(this, args);
  });
  onTestFinished(() => vi.restoreAllMocks());
  const arrays = () => [
    ...set.mock.contexts,
    ...[...slice.mock.results, ...encode.mock.results].map(({ value }) => value),
  ];

  await act(arrays);
  expect(wipes, 'the secret was there').toBeGreaterThan(0);
  expect([...new Set(arrays())].filter(holds)).toHaveLength(0);
});

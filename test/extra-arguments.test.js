// An argument that a call would pass over must not change what its writer expects.
import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import * as h from 'hashlanes';
import { rfsb509Compress, rfsb509VerifyBatch } from 'hashlanes/research';
import { expect, test } from 'vitest';
import { pattern } from './support/bytes.js';
import { rejectionOf, SALT, TINY } from './support/setups.js';

const { sha256 } = h;
const nodeSha256 = (...input) => createHash('sha256').update(...input);
const stored = await h.hashPassword('pw', TINY);
const TOO_MANY = 'one argument too many';

test.each([
  ...['hex', 'base64', 'latin1', 'utf16le'].map((encoding) => [
    () => sha256.create().update('deadbeef', encoding),
    'text is taken as UTF-8',
  ]),
  [() => h.hmac.create(sha256, 'key').update('deadbeef', 'hex'), 'text is taken as UTF-8'],
  [() => sha256.create().update(pattern(9), 4), TOO_MANY],
  [() => sha256.create().update(pattern(9), 2, 4), TOO_MANY],
  [() => sha256.create().update('ab', { encoding: 'hex' }), TOO_MANY],
  [() => sha256.create().update(pattern(1), pattern(2)), TOO_MANY],
  [() => sha256.create().update(pattern(1), pattern(2), pattern(3)), TOO_MANY],
  [() => sha256.create().update('a', 'b', 'c'), 'text is taken as UTF-8'],
  [() => sha256('ab', undefined, 'hex'), TOO_MANY],
  [() => sha256('ab', 32), 'options must be an object'],
  [() => h.toHex('ab', { prefix: true }), TOO_MANY],
  [() => h.toBase64('ab', { urlSafe: true }), 'unknown option urlSafe'],
  [() => h.blake2b.create(undefined, 'a key'), TOO_MANY],
  [() => h.kt128.restore(h.kt128.create().save(), { outputLength: 8 }), TOO_MANY],
  [() => h.kt128.create().clone({ outputLength: 8 }), TOO_MANY],
  [() => h.kt128.create().save('base64'), TOO_MANY],
  [() => h.kt128.create().squeeze(8, 'hex'), TOO_MANY],
  [() => h.kt128.create().digest('hex', 8), TOO_MANY],
  [() => h.hmac(sha256, 'key', 'ab', undefined, 'hex'), TOO_MANY],
  [() => h.toHex('YQ==', 'base64'), TOO_MANY],
  [() => h.toBase64('ab', 'hex'), TOO_MANY],
  [() => h.toBase64('ab', { alphabet: 'url' }), 'alphabet must be'],
  [() => h.timingSafeEqual('ab', pattern(1), 'hex'), TOO_MANY],
  [() => h.hashStream(sha256, 'ab', {}, 'hex'), TOO_MANY],
  [() => h.hashPassword('pw', TINY, 'a pepper'), TOO_MANY],
  [() => h.verifyPassword(stored, 'pw', undefined, () => {}), TOO_MANY],
  [() => h.argon2id('pw', SALT, TINY, { signal: AbortSignal.abort() }), TOO_MANY],
  [() => h.hashStream(sha256, 'ab', {}, { signal: AbortSignal.abort() }), TOO_MANY],
  [() => h.argon2id('pw', SALT, TINY, 64), TOO_MANY],
  [() => h.argon2idSync('pw', SALT, TINY, 64), TOO_MANY],
  [() => h.pbkdf2Sync(sha256, 'pw', SALT, { iterations: 1 }, 64), TOO_MANY],
  [() => h.hkdf(sha256, 'key', {}, 64), TOO_MANY],
  [() => rfsb509Compress(pattern(112), undefined, true), TOO_MANY],
  [() => rfsb509VerifyBatch([], { constantTime: true }), TOO_MANY],
  [
    () => h.argon2id({ password: 'pw', salt: SALT, iterations: 1, memorySize: 8 }),
    'not one object as in hash-wasm',
  ],
])('%s is refused', async (call, message) => {
  const error = await rejectionOf((async () => call())());
  expect(error).toBeInstanceOf(TypeError);
  expect(error.message).toContain(message);
});

test('what changes nothing still passes', async () => {
  const chunks = [pattern(3), pattern(70)];
  const hasher = sha256
    .create()
    .update('é', 'utf8')
    .update('é', 'UTF-8')
    .update(chunks[0], 'buffer')
    .update(chunks[0], 'hex');
  chunks.forEach(hasher.update, hasher);
  new Set(chunks).forEach(hasher.update, hasher);
  new Map([['name', 'text']]).forEach(hasher.update, hasher);
  await Readable.from(chunks).forEach(hasher.update.bind(hasher));
  const whole = Buffer.concat([
    Buffer.from('éé'),
    chunks[0],
    chunks[0],
    ...chunks,
    ...chunks,
    Buffer.from('text'),
    ...chunks,
  ]);
  expect(hasher.digest('base64url')).toBe(nodeSha256(whole).digest('base64url'));

  expect(chunks.map(h.toHex).map(h.fromHex)).toEqual(chunks);
  expect(Array.from(chunks, h.toBase64).map(h.fromBase64)).toEqual(chunks);
  expect(['a', 'b'].map(sha256)).toEqual([sha256('a'), sha256('b')]);
  expect(Array.from({ length: 2 }, sha256.create)).toHaveLength(2);
  expect([sha256.create().save()].map(sha256.restore)[0].digest('hex')).toBe(
    nodeSha256('').digest('hex'),
  );
});

test('one object of options serves hashPassword, verifyPassword and needsRehash', async () => {
  const options = { ...TINY, secret: 'a pepper', limits: { maxPasses: 5 } };
  const peppered = await h.hashPassword('pw', options);
  expect(await h.verifyPassword(peppered, 'pw', options)).toBe(true);
  expect(await h.verifyPassword(peppered, 'pw', { ...options, passes: 2 })).toBe(true);
  expect([
    h.needsRehash(peppered, options),
    h.needsRehash(peppered, { ...options, passes: 2 }),
  ]).toEqual([false, true]);
});

const utf16 = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['swapped arguments', 'a password', stored, 'the arguments are (stored, password)'],
  [
    'swapped arguments as bytes',
    Buffer.from('a password'),
    Buffer.from(stored),
    'the arguments are (stored, password)',
  ],
  ['Latin-1', Buffer.from(`${stored}é`, 'latin1'), 'pw', 'not in UTF-8'],
  ['UTF-16', utf16(stored), 'pw', 'it is in UTF-16'],
  ['UTF-16 with a mark', utf16(`\ufeff${stored}\r\n`), 'pw', 'it is in UTF-16'],
  ['big-endian UTF-16', utf16(`\ufeff${stored}`).swap16(), 'pw', 'it is in UTF-16'],
  ['UTF-16 that was read as UTF-8', utf16(`\ufeff${stored}`).toString(), 'pw', 'it is in UTF-16'],
  ['a bytea column', `\\x${h.toHex(stored)}`, 'pw', 'as a bytea or binary column is printed'],
  [
    'a binary column',
    `0x${h.toHex(stored).toUpperCase()}`,
    'pw',
    'as a bytea or binary column is printed',
  ],
])('verifyPassword names the cause: %s', async (_, row, password, cause) => {
  const error = await rejectionOf(h.verifyPassword(row, password));
  expect(error).toMatchObject({ code: 'MALFORMED_HASH', message: expect.stringContaining(cause) });
  expect(error.message).not.toContain('a password');
});

test.each([
  ['deadbeef\n', 'at index 8 it has a line end'],
  ['dead beef', 'at index 4 it has white space'],
  ['0xdead', 'leave out the prefix'],
])('fromHex names what is wrong with %j', (text, cause) => {
  expect(() => h.fromHex(text)).toThrow(cause);
});

test('toBase64 and fromBase64 agree with Buffer, in the forms that people store', () => {
  for (const length of [0, 1, 2, 3, 250, 10_000]) {
    const bytes = pattern(length).reverse();
    const [text, url] = ['base64', 'base64url'].map((encoding) =>
      Buffer.from(bytes).toString(encoding),
    );
    expect(h.toBase64(bytes)).toBe(text);
    expect(h.toBase64(bytes, { omitPadding: true })).toBe(text.replaceAll('=', ''));
    expect(h.toBase64(bytes, { alphabet: 'base64url' })).toBe(url.padEnd(text.length, '='));
    expect(h.toBase64(bytes, { alphabet: 'base64url', omitPadding: true })).toBe(url);
    for (const form of [text, url, ` ${text.replace(/.{76}/g, '$&\r\n')}\n`])
      expect(h.fromBase64(form)).toEqual(bytes);
  }
  for (const [text, cause] of [
    ['YW Jj', 'form decoding'],
    ['YWJjZ', 'impossible length'],
    ['YR==', 'stray base64 bits'],
    ['YQ==YQ==', 'not standard base64'],
  ])
    expect(() => h.fromBase64(text)).toThrow(cause);
});

// Every call that takes bytes, given the strangest bytes and callbacks that JavaScript allows.
// The outcome is the right result or a clear error, and a hasher left open is none the worse.
import { createHash } from 'node:crypto';
import { runInNewContext } from 'node:vm';
import { cshake128 } from '@noble/hashes/sha3-addons.js';
import * as h from 'hashlanes';
import { rfsb509Compress, rfsb509Update, rfsb509VerifyBatch } from 'hashlanes/research';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { pattern } from './support/bytes.js';
import { rejectionOf, SALT, TINY, thrownBy, useFreshPool } from './support/setups.js';

useFreshPool();

let bystander;
beforeEach(() => {
  bystander = h.sha256.create().update(pattern(1000));
});
afterEach(() => {
  expect(bystander.digest('hex')).toBe(createHash('sha256').update(pattern(1000)).digest('hex'));
});

const LONG = pattern(70_000); // Longer than the window through which input crosses.
const BLOCK = pattern(112);
const OUTPUT = rfsb509Compress(BLOCK);
const STORED = new TextEncoder().encode(await h.hashPassword('pw', TINY));

/** For each place where bytes go in: bytes that suit it, and the call. */
const PLACES = Object.entries({
  'a message': [LONG, (x) => h.sha256(x)],
  update: [LONG, (x) => h.sha256.create().update('a').update(x).digest()],
  'a key': [LONG, (key) => h.kmac128('', { key })],
  'a kept option': [LONG, (customization) => h.kt128.create({ customization }).digest()],
  "hmac's key": [LONG, (x) => h.hmac(h.sha256, x, '')],
  "hmac's message": [LONG, (x) => h.hmac(h.sha256, '', x)],
  restore: [h.sha256.create().update(LONG).save(), (x) => h.sha256.restore(x).digest()],
  hashStream: [LONG, (x) => h.hashStream(h.sha256, x)],
  'a chunk': [LONG, (x) => h.hashStream(h.sha256, [x])],
  toHex: [LONG, h.toHex],
  timingSafeEqual: [LONG, (x) => h.timingSafeEqual(x, LONG)],
  'a password': [LONG, (x) => h.argon2id(x, SALT, TINY)],
  'a salt': [LONG, (x) => h.argon2idSync('', x, TINY)],
  'a stored hash': [STORED, (x) => h.verifyPassword(x, 'pw')],
  rfsb509Compress: [BLOCK, (x) => rfsb509Compress(x)],
  rfsb509Update: [BLOCK, (x) => rfsb509Update(OUTPUT, 0, x, BLOCK.toReversed())],
  'a claim': [BLOCK, (block) => rfsb509VerifyBatch([{ block, output: OUTPUT }])],
}).map(([place, [bytes, call]]) => ({ place, bytes, call }));

function filled(buffer, bytes) {
  new Uint8Array(buffer).set(bytes);
  return buffer;
}
const resizable = (bytes, Kind = ArrayBuffer) =>
  filled(new Kind(bytes.length, { maxByteLength: bytes.length + 99 }), bytes);
const detach = (buffer) => void structuredClone(buffer, { transfer: [buffer] });

/** Its constructor is not the one that `subarray` and `slice` expect. */
class Wrapper extends Uint8Array {
  constructor({ content }) {
    super(content);
  }
}

const GOOD = Object.entries({
  'a shared buffer': (bytes) => filled(new SharedArrayBuffer(bytes.length), bytes),
  'a view of a growable shared buffer': (bytes) =>
    new Uint8Array(resizable(bytes, SharedArrayBuffer)),
  'a resizable buffer': (bytes) => resizable(bytes),
  'a view that has followed its buffer in shrinking'(bytes) {
    const view = new Uint8Array(resizable(Buffer.concat([bytes, Buffer.from('rest')])));
    view.buffer.resize(bytes.length);
    return view;
  },
  'a DataView at an odd offset': (bytes) =>
    new DataView(Uint8Array.from([9, ...bytes, 9]).buffer, 1, bytes.length),
  'an array from another realm': (bytes) => runInNewContext('new Uint8Array(bytes)', { bytes }),
  'a subclass with a constructor of its own': (bytes) => new Wrapper({ content: bytes }),
});

function spoiled(wrap, spoil) {
  return (bytes) => {
    const buffer = resizable(bytes);
    const value = wrap(buffer);
    spoil(buffer);
    return value;
  };
}

const BAD = Object.entries({
  'a detached buffer': spoiled((buffer) => buffer, detach),
  'an array on a detached buffer': spoiled((buffer) => new Uint8Array(buffer), detach),
  'a DataView on a detached buffer': spoiled((buffer) => new DataView(buffer), detach),
  'an array whose buffer has shrunk below it': spoiled(
    (buffer) => new Uint8Array(buffer, 0, 50),
    (buffer) => buffer.resize(10),
  ),
});

describe.each(PLACES)('$place', ({ bytes, call }) => {
  test.each(GOOD)('takes %s', async (_, wrap) => {
    expect(await call(wrap(bytes))).toEqual(await call(bytes));
  });

  test.each(BAD)('refuses %s', async (_, wrap) => {
    const error = await rejectionOf((async () => call(wrap(bytes)))());
    expect(error).toBeInstanceOf(TypeError);
    expect(error.message).toContain('is detached, or lies outside its resized buffer');
  });
});

/** Calls with an input and options. */
const WITH_OPTIONS = [
  ['kt128', (x, options) => h.kt128(x, options)],
  ['hmac', (x, options) => h.hmac(h.kt128, 'key', x, options)],
  ['hashStream', (x, options) => h.hashStream(h.kt128, x, options)],
  ['argon2id', (x, options) => h.argon2id(x, SALT, Object.assign(options, TINY))],
  ['argon2idSync', (x, options) => h.argon2idSync(x, SALT, Object.assign(options, TINY))],
].map(([name, call]) => ({ name, call }));

describe.each(WITH_OPTIONS)('a getter among the options of $name', ({ call }) => {
  const withGetter = (get) => Object.defineProperty({}, 'outputLength', { get, enumerable: true });
  const expected = () => call(LONG, { outputLength: 20 });

  test('is read once', async () => {
    const answers = [20, -1];
    expect(
      await call(
        LONG,
        withGetter(() => answers.shift()),
      ),
    ).toEqual(await expected());
    expect(answers).toEqual([-1]);
  });

  test('may call the library', async () => {
    const get = () => h.kt128(h.argon2idSync('', SALT, TINY), { outputLength: 20 }).length;
    expect(await call(LONG, withGetter(get))).toEqual(await expected());
  });

  test('may throw', async () => {
    const get = () => JSON.parse('{');
    expect(await rejectionOf((async () => call(LONG, withGetter(get)))())).toBeInstanceOf(
      SyntaxError,
    );
  });

  test('cannot pass off a message that it detaches as an empty one', async () => {
    const message = LONG.slice();
    const get = () => detach(message.buffer) ?? 20;
    expect(await rejectionOf((async () => call(message, withGetter(get)))())).toMatchObject({
      message: expect.stringContaining('is detached'),
    });
  });
});

test('a source and a progress callback may use the very hash that is streaming', async () => {
  let simd = true;
  const meddle = () => {
    h.kt128(LONG, { customization: 'another' });
    simd = !simd;
    h.configure({ simd });
  };
  function* chunks() {
    for (let i = 0; i < 3; i++) yield meddle() ?? LONG;
  }
  expect(await h.hashStream(h.kt128, chunks(), { onProgress: meddle })).toEqual(
    h.kt128(Buffer.concat([LONG, LONG, LONG])),
  );
});

test('a hasher goes on after an output that the engine refused', () => {
  const hasher = h.kt128.create({ customization: 'kept' }).update(LONG);
  const refuse = (target, [length]) => new target(length === 100_000 ? -1 : length);
  vi.stubGlobal('ArrayBuffer', new Proxy(ArrayBuffer, { construct: refuse }));
  onTestFinished(vi.unstubAllGlobals);
  expect(thrownBy(() => hasher.squeeze(100_000))).toMatchObject({ code: 'OUT_OF_MEMORY' });
  expect(hasher.update('more').digest()).toEqual(
    h.kt128.create({ customization: 'kept' }).update(LONG).update('more').digest(),
  );
});

test('saved state that is longer than any can be is refused before its checksum is computed', () => {
  const state = new Uint8Array(2 ** 28);
  state.set(h.sha256.create().save());
  expect(() => h.sha256.restore(state)).toThrow('this is not saved state');
  expect(() => h.hmac.restore(h.sha256, state)).toThrow('this is not saved state');
});

test('a stored hash that is not UTF-8 is malformed', () => {
  expect(thrownBy(() => h.parsePasswordHash(STORED.with(40, 0xff))).code).toBe('MALFORMED_HASH');
});

test('a hash whose memory the engine refuses says so, and works once it relents', () => {
  const refuse = () => {
    throw new RangeError('refused by the test');
  };
  const customization = pattern(3_000_000);
  // So long an option needs a memory of its own.
  for (const name of ['Instance', 'Memory']) {
    const original = WebAssembly[name];
    WebAssembly[name] = new Proxy(original, { construct: refuse });
    const error = thrownBy(() => h.cshake128('', { customization }));
    WebAssembly[name] = original;
    expect(error).toMatchObject({
      code: 'OUT_OF_MEMORY',
      message: expect.stringContaining('by the test'),
    });
  }
  expect(h.cshake128('', { customization })).toEqual(
    cshake128(new Uint8Array(), { personalization: customization, dkLen: 32 }),
  );
});

test('hashStream notices a buffer that shrinks straight after the call', async () => {
  const buffer = resizable(BLOCK);
  const digest = h.hashStream(h.sha256, new Uint8Array(buffer));
  buffer.resize(10);
  await expect(digest).rejects.toThrow('lies outside its resized buffer');
});

import { runInNewContext } from 'node:vm';
import { argon2id, argon2idSync, presets } from 'hashlanes';
import { describe, expect, test } from 'vitest';
import { rejectionOf, SALT, TINY, thrownBy, useFreshPool } from '../support/setups.js';

useFreshPool();

const encode = (text) => new TextEncoder().encode(text);
const reference = (password) => argon2idSync(password, SALT, TINY);

function detached(makeView) {
  const buffer = new ArrayBuffer(8);
  const view = makeView(buffer);
  structuredClone(buffer, { transfer: [buffer] });
  return view;
}

function outOfBounds() {
  const buffer = new ArrayBuffer(8, { maxByteLength: 8 });
  const view = new Uint8Array(buffer, 4, 4);
  buffer.resize(2);
  return view;
}

describe('input', () => {
  const padded = encode('....password....');
  const shared = new Uint8Array(new SharedArrayBuffer(8));
  shared.set(encode('password'));

  test.each([
    ['a Buffer', Buffer.from('password')],
    ['an ArrayBuffer', encode('password').buffer],
    ['part of a buffer', padded.subarray(4, 12)],
    ['a DataView', new DataView(padded.buffer, 4, 8)],
    ['a wider view', new Uint32Array(padded.buffer, 4, 2)],
    ['a shared view', shared],
    ['a SharedArrayBuffer', shared.buffer],
    ['a view from another realm', runInNewContext('Uint8Array.from(a)', { a: [...shared] })],
    [
      'a buffer from another realm',
      runInNewContext('Uint8Array.from(a).buffer', { a: [...shared] }),
    ],
  ])('may be %s', async (_, password) => {
    expect(await argon2id(password, SALT, TINY)).toEqual(reference('password'));
  });

  test.each([' padded ', 'e\u0301', 'lone \ud800', '\ufeffbom', 'a\0b', ''])(
    '%j is taken as TextEncoder writes it',
    (text) => {
      expect(reference(text)).toEqual(reference(encode(text)));
    },
  );

  test('is copied before the call returns, and left as it was', async () => {
    const [password, salt] = [encode('password'), encode(SALT)];
    const options = { ...TINY };
    const pending = argon2id(password, salt, options);
    expect([password, salt, options]).toEqual([encode('password'), encode(SALT), TINY]);
    password.fill(0);
    salt.fill(0);
    options.passes = 2;
    expect(await pending).toEqual(reference('password'));
  });

  test('an option is read once', () => {
    let reads = 0;
    const options = {
      ...TINY,
      get passes() {
        return ++reads;
      },
    };
    expect(argon2idSync('password', SALT, options)).toEqual(reference('password'));
    expect(reads).toBe(1);
  });

  test('an option set to undefined is absent', async () => {
    const absent = ['outputLength', 'secret', 'version', 'signal', 'onProgress', 'memoryCost'];
    const options = { ...TINY, ...Object.fromEntries(absent.map((name) => [name, undefined])) };
    expect(await argon2id('password', SALT, options)).toEqual(reference('password'));
  });
});

test('the output is a plain Uint8Array with a buffer of its own', async () => {
  for (const output of [await argon2id('', SALT, TINY), reference('')]) {
    expect(output.constructor).toBe(Uint8Array);
    expect(output.buffer).toBeInstanceOf(ArrayBuffer);
    expect(output.buffer.byteLength).toBe(32);
  }
});

const INPUT_RULE = 'must be a string, an ArrayBuffer or a view of one';
const DETACHED = 'password is detached, or lies outside its resized buffer';

test.each(
  [
    [{ password: 1234 }, TypeError, `password ${INPUT_RULE}, got number`],
    [{ password: null }, TypeError, `password ${INPUT_RULE}, got null`],
    [{ password: undefined }, TypeError, `password ${INPUT_RULE}, got undefined`],
    [{ password: [1, 2] }, TypeError, `password ${INPUT_RULE}, got Array`],
    [{ password: detached((buffer) => buffer) }, TypeError, DETACHED],
    [{ password: detached((buffer) => new Uint8Array(buffer)) }, TypeError, DETACHED],
    [{ password: detached((buffer) => new DataView(buffer)) }, TypeError, DETACHED],
    [{ password: outOfBounds() }, TypeError, DETACHED],
    [{ salt: '7 bytes' }, RangeError, 'salt must be at least 8 bytes long, got 7'],
    [{ secret: null }, TypeError, `secret ${INPUT_RULE}, got null`],
    [{ associatedData: {} }, TypeError, `associatedData ${INPUT_RULE}, got Object`],
    [
      { memoryKiB: 16, parallelism: 4 },
      RangeError,
      'memoryKiB must be at least 32 (8 per lane, 4 lanes), got 16',
    ],
    [{ memoryKiB: 2 ** 32 }, RangeError, 'memoryKiB must be at most 4294967295, got 4294967296'],
    [{ memoryKiB: '64' }, TypeError, 'memoryKiB must be a number, got string'],
    [{ memoryKiB: undefined }, TypeError, 'memoryKiB must be a number, got undefined'],
    [{ passes: 0 }, RangeError, 'passes must be at least 1, got 0'],
    [{ passes: 1.5 }, RangeError, 'passes must be a whole number, got 1.5'],
    [{ passes: NaN }, RangeError, 'passes must be a whole number, got NaN'],
    [{ passes: Infinity }, RangeError, 'passes must be at most 4294967295, got Infinity'],
    [{ passes: 1n }, TypeError, 'passes must be a number, got bigint'],
    [{ parallelism: 2 ** 24 }, RangeError, 'parallelism must be at most 16777215, got 16777216'],
    [{ outputLength: 3 }, RangeError, 'outputLength must be at least 4, got 3'],
    [{ version: 13 }, RangeError, 'version must be 19 or 16, got 13'],
    [{ onProgress: true }, TypeError, 'onProgress must be a function, got boolean'],
    [{ memoryCost: 8 }, TypeError, 'unknown option memoryCost; use memoryKiB'],
    [{ m: 8 }, TypeError, 'unknown option m; use memoryKiB'],
    [{ timeCost: 1 }, TypeError, 'unknown option timeCost; use passes'],
    [{ iterations: 1 }, TypeError, 'unknown option iterations; use passes'],
    [{ t: 1 }, TypeError, 'unknown option t; use passes'],
    [{ p: 1 }, TypeError, 'unknown option p; use parallelism'],
    [{ hashLength: 32 }, TypeError, 'unknown option hashLength; use outputLength'],
    [{ dkLen: 32 }, TypeError, 'unknown option dkLen; use outputLength'],
    [{ toString: 1 }, TypeError, 'unknown option toString; the options are memoryKiB, passes'],
  ].map(([changes, type, message]) => ({ changes, type, message })),
)('refuses with: $message', async ({ changes, type, message }) => {
  const { password, salt, ...options } = { password: 'hunter2', salt: SALT, ...TINY, ...changes };
  const errors = {
    argon2id: await rejectionOf(argon2id(password, salt, options)),
    argon2idSync: thrownBy(() => argon2idSync(password, salt, options)),
  };
  for (const [call, error] of Object.entries(errors)) {
    expect(error.constructor).toBe(type);
    expect(error.message).toContain(`${call}: ${message}`);
    expect(error.message).not.toMatch(/hunter2|1234/);
  }
});

test.each([null, 'costs', 3, [], new Uint8Array(4)].map((value) => [value]))(
  'refuses %o as options',
  async (options) => {
    await expect(argon2id('password', SALT, options)).rejects.toThrow('options must be an object');
  },
);

test('refuses a controller in place of its signal', async () => {
  const pending = argon2id('password', SALT, { ...TINY, signal: new AbortController() });
  await expect(pending).rejects.toThrow('signal must be an AbortSignal, got AbortController');
});

test('a sync call refuses a signal, which could never fire', () => {
  const options = { ...TINY, signal: AbortSignal.timeout(1) };
  expect(() => argon2idSync('password', SALT, options)).toThrow('unknown option signal');
});

test('a sync call may be made from the progress callback of another', () => {
  const costs = { memoryKiB: 2048, passes: 1, parallelism: 1 };
  const expected = argon2idSync('outer', SALT, costs);
  const seen = [];
  const onProgress = (fraction) => seen.push([fraction, reference('inner')]);
  expect(argon2idSync('outer', SALT, { ...costs, onProgress })).toEqual(expected);
  expect(seen[0]).toEqual([expect.toSatisfy((fraction) => fraction < 1), reference('inner')]);
  expect(seen.at(-1)[0]).toBe(1);
});

test('the presets have their documented values, and cannot be changed', () => {
  expect(presets).toEqual({
    owasp: { memoryKiB: 19 * 1024, passes: 2, parallelism: 1 },
    rfc9106LowMemory: { memoryKiB: 64 * 1024, passes: 3, parallelism: 4 },
    rfc9106HighMemory: { memoryKiB: 2 * 1024 * 1024, passes: 1, parallelism: 4 },
  });
  expect([presets, ...Object.values(presets)].every(Object.isFrozen)).toBe(true);
});

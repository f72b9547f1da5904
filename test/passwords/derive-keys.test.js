import { createHmac, hkdfSync } from 'node:crypto';
import nativeArgon2 from 'argon2';
import fc from 'fast-check';
import {
  argon2id,
  argon2iSync,
  createKeyParameters,
  deriveKeys,
  hashPassword,
  parseKeyParameters,
  pbkdf2,
  pbkdf2Sync,
  presets,
  runtimeInfo,
  scrypt,
  scryptSync,
  sha256,
} from 'hashlanes';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import fixture from '../fixtures/key-parameters-v1.json';
import { hex } from '../support/bytes.js';
import { rejectionOf, SALT, TINY, thrownBy } from '../support/setups.js';
import { describeWithVectors, loadVectors } from '../support/vectors.js';

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));

async function expectKeys({ password, parameters, keys }) {
  const derived = await deriveKeys(
    password,
    parameters,
    mapValues(keys, (key) => key.length / 2),
  );
  expect(mapValues(derived, hex)).toEqual(keys);
}

test.each(fixture.cases)('stored parameters give their keys: $parameters', expectKeys);

describeWithVectors('the vectors of deriveKeys', () => {
  test.each(loadVectors('derive-keys'))('$parameters', expectKeys);
});

const [KNOWN] = fixture.cases;
const LOGIN = { login: 32 };
const CHEAP = createKeyParameters({ ...TINY, minimum: TINY });
const cheaply = (keys, password = 'password', options = {}) =>
  deriveKeys(password, CHEAP, keys, { minimum: TINY, ...options });

test('parameters have the costs, by default those of hashPassword, and a fresh salt', () => {
  expect(createKeyParameters()).toMatch(/^\$argon2id\$v=19\$m=65536,t=3,p=4\$[\w+/]{22}$/);
  expect(createKeyParameters(presets.owasp)).toContain('$m=19456,t=2,p=1$');
  expect(createKeyParameters()).not.toBe(createKeyParameters());
});

test('parameters can have a given salt, and be read back', () => {
  const salt = Uint8Array.from({ length: 20 }, (_, i) => i);
  const parameters = createKeyParameters({ ...presets.owasp, salt });
  expect(parameters).toBe('$argon2id$v=19$m=19456,t=2,p=1$AAECAwQFBgcICQoLDA0ODxAREhM');
  expect(parseKeyParameters(`${parameters}\r\n`)).toEqual({ ...presets.owasp, salt });
  expect(() => createKeyParameters({ salt: salt.slice(0, 15) })).toThrow('at least 16 bytes');
  expect(() => parseKeyParameters('other text')).toThrow('do not begin with');
});

test.each([
  [TINY, 'COST_TOO_LOW'],
  [{ ...presets.owasp, minimum: presets.rfc9106LowMemory }, 'COST_TOO_LOW'],
  [{ memoryKiB: 2 ** 22 }, 'COST_LIMIT'],
  [{ limits: { maxPasses: 2 } }, 'COST_LIMIT'],
])('no parameters are made that deriveKeys would refuse: %j', (options, code) => {
  expect(thrownBy(() => createKeyParameters(options)).code).toBe(code);
});

test("the secret is Argon2's, and is copied at the call", async () => {
  const [secret, salt] = [Buffer.from('a second key'), Buffer.from(parseKeyParameters(CHEAP).salt)];
  const costs = { memoryCost: 8, timeCost: 1, parallelism: 1 };
  const master = await nativeArgon2.hash('password', { ...costs, salt, secret, raw: true });
  const password = Buffer.from('password');
  const pending = cheaply(LOGIN, password, { secret });
  for (const bytes of [secret, password]) bytes.fill(0);
  expect(hex((await pending).login)).toBe(
    Buffer.from(hkdfSync('sha256', master, '', 'login', 32)).toString('hex'),
  );
});

test('long text is in NFC too, wherever its slices end', async () => {
  const piece = fc.constantFrom(
    'e',
    '\u0301',
    '\u0323',
    '\u1100',
    '\u1161',
    '\u11a8',
    '🔑',
    '\u0b47',
    '\u0b3e',
  );
  const agrees = fc.asyncProperty(
    fc.array(piece, { minLength: 8 }),
    fc.nat(7),
    async (pieces, before) => {
      const text = 'x'.repeat(4095 - before) + pieces.join('');
      expect(await cheaply(LOGIN, text)).toEqual(
        await cheaply(LOGIN, Buffer.from(text.normalize('NFC'))),
      );
    },
  );
  await fc.assert(agrees, { seed: 1, numRuns: 300 });
});

test('parameters as a database or a file returns them give the same keys', async () => {
  for (const parameters of [`\ufeff${KNOWN.parameters}\r\n`, `${KNOWN.parameters}==`.padEnd(100)])
    await expectKeys({ ...KNOWN, parameters });
});

test('text is taken in NFC, and bytes as they are', async () => {
  const keyOf = async (password) => hex((await cheaply(LOGIN, password)).login);
  const expected = await keyOf(Buffer.from('caf\u00e9'));
  expect([await keyOf('caf\u00e9'), await keyOf('cafe\u0301')]).toEqual([expected, expected]);
  expect(await keyOf(Buffer.from('cafe\u0301'))).not.toBe(expected);
});

test('a CryptoKey has the same bytes, the usages that fit it, and cannot be exported', async () => {
  const { vault, mac, wrap } = await deriveKeys(KNOWN.password, KNOWN.parameters, {
    vault: { name: 'AES-GCM', length: 256 },
    mac: { name: 'hmac', hash: { name: 'sha-256' } },
    wrap: { name: 'AES-KW', length: 128 },
  });
  const [gcm, message] = [{ name: 'AES-GCM', iv: new Uint8Array(12) }, Buffer.from('a note')];
  const same = await crypto.subtle.importKey(
    'raw',
    Buffer.from(KNOWN.keys.vault, 'hex'),
    'AES-GCM',
    false,
    ['decrypt'],
  );
  const sealed = await crypto.subtle.encrypt(gcm, vault, message);
  expect(Buffer.from(await crypto.subtle.decrypt(gcm, same, sealed))).toEqual(message);
  const tag = createHmac('sha256', Buffer.from(KNOWN.keys.mac, 'hex')).update(message).digest();
  expect(await crypto.subtle.verify('HMAC', mac, tag, message)).toBe(true);
  expect(wrap.usages).toEqual(['wrapKey', 'unwrapKey']);
  expect([vault, mac, wrap].map(({ extractable }) => extractable)).toEqual([false, false, false]);
});

test("the master key and a CryptoKey's bytes are wiped", async () => {
  const master = await argon2id('password', Buffer.from(CHEAP.slice(-22), 'base64'), TINY);
  const { login } = await cheaply(LOGIN);
  const wiped = [];
  const typedArray = Object.getPrototypeOf(Uint8Array.prototype);
  const { fill } = typedArray;
  vi.spyOn(typedArray, 'fill').mockImplementation(function (...args) {
    if (this.length === 32) wiped.push(hex(this));
    return fill.apply(this, args);
  });
  onTestFinished(() => vi.restoreAllMocks());
  await cheaply({ login: { name: 'AES-GCM', length: 256 } });
  expect(wiped).toEqual(expect.arrayContaining([hex(master), hex(login)]));
});

test('it reports progress, and can be aborted', async () => {
  const onProgress = vi.fn();
  await cheaply(LOGIN, '', { onProgress });
  expect(onProgress).toHaveBeenLastCalledWith(1);
  await expect(cheaply(LOGIN, '', { signal: AbortSignal.abort('enough') })).rejects.toBe('enough');
});

describe('before any work, it refuses', () => {
  async function refusal(...args) {
    const { completed } = await runtimeInfo();
    const error = await rejectionOf(deriveKeys(...args));
    expect(await runtimeInfo()).toMatchObject({ completed, running: 0 });
    return `${error.code ?? error.name} ${error.message}`;
  }

  test.each([
    ['m=19456,t=2', 'm=19455,t=9', /^COST_TOO_LOW .*memoryKiB is 19455, but the minimum is 19456/],
    ['t=2', 't=1', /^COST_TOO_LOW .*memoryKiB \* passes is 19456, but the minimum is 38912/],
    ['m=19456', 'm=4194304', /^COST_LIMIT .*limits.maxMemoryKiB/],
    ['argon2id', 'argon2i', /^MALFORMED_HASH .*do not begin with/],
    ['v=19', 'v=16', /^MALFORMED_HASH .*do not begin with/],
    ['p=1', 'p=1,keyid=YQ', /^MALFORMED_HASH .*a parameter other than/],
  ])('parameters with %s as %s', async (from, to, why) => {
    expect(await refusal('password', KNOWN.parameters.replace(from, to), LOGIN)).toMatch(why);
  });

  test('parameters that were cut off, or that have a hash', async () => {
    for (let length = 0; length < KNOWN.parameters.length; length++)
      expect(await refusal('password', KNOWN.parameters.slice(0, length), LOGIN)).toMatch(
        /^MALFORMED_HASH/,
      );
    expect(await refusal('password', await hashPassword('password', TINY), LOGIN)).toMatch(
      /^MALFORMED_HASH .*master key/,
    );
  });

  test.each([
    [undefined, /^TypeError .*keys must be an object/],
    [[32], /^TypeError .*keys must be an object/],
    [{}, /^RangeError .*at least one key/],
    [{ '\ud800': 32 }, /^RangeError .*well-formed/],
    [{ a: 0 }, /^RangeError .*keys.a must be at least 1/],
    [{ a: 8161 }, /^RangeError .*at most 8160/],
    [{ a: 'AES-GCM' }, /^TypeError .*a length in bytes, or/],
    [{ a: { name: 'AES-GCM', length: 32 } }, /^RangeError .*is in bits/],
    [{ a: { name: 'RSA-OAEP' } }, /^TypeError .*name must be AES-GCM/],
    [{ a: { name: 'HMAC' } }, /^TypeError .*hash must be SHA-256/],
    [
      { a: { name: 'HMAC', hash: 'SHA-256', length: 32 } },
      /^RangeError .*in bits, must be at least 128/,
    ],
  ])('the keys %j', async (keys, why) => {
    expect(await refusal('password', KNOWN.parameters, keys)).toMatch(why);
  });

  test('a CryptoKey on a page without crypto.subtle', async () => {
    vi.stubGlobal('crypto', {});
    onTestFinished(vi.unstubAllGlobals);
    expect(await refusal('', KNOWN.parameters, { a: { name: 'AES-GCM', length: 256 } })).toMatch(
      /^CRYPTO_UNAVAILABLE .*HTTPS/,
    );
  });

  test('a key that the platform does not support', async () => {
    vi.spyOn(crypto.subtle, 'importKey').mockRejectedValue(new Error('192-bit AES is unsupported'));
    onTestFinished(() => vi.restoreAllMocks());
    expect(await refusal('', KNOWN.parameters, { a: { name: 'AES-GCM', length: 192 } })).toMatch(
      /^CRYPTO_UNAVAILABLE .*keys.a is a 192-bit key for AES-GCM/,
    );
  });

  test('a password that would take minutes to normalise', async () => {
    expect(await refusal('\u0301\u0323'.repeat(200_000), KNOWN.parameters, LOGIN)).toMatch(
      /^RangeError .*combining marks/,
    );
  });
});

test.each([
  ['maxPasses', 1025, (limits) => argon2id('', SALT, { ...TINY, passes: 1025, limits })],
  ['maxMemoryKiB', 8, (limits) => argon2iSync('', SALT, { ...TINY, limits })],
  ['maxMemoryKiB', 10, (limits) => argon2id('', SALT, { ...TINY, outputLength: 10_240, limits })],
  [
    'maxScryptBlocksKiB',
    10,
    (limits) => scrypt('', SALT, { N: 2, r: 1, p: 1, outputLength: 10_240, limits }),
  ],
  ['maxScryptWork', 96, (limits) => scrypt('', SALT, { N: 16, r: 2, p: 3, limits })],
  ['maxScryptMemoryKiB', 4, (limits) => scryptSync('', SALT, { N: 16, r: 2, p: 3, limits })],
  [
    'maxPbkdf2Work',
    20,
    (limits) => pbkdf2(sha256, '', SALT, { iterations: 10, outputLength: 33, limits }),
  ],
  ['maxPbkdf2Work', 10, (limits) => pbkdf2Sync(sha256, '', SALT, { iterations: 10, limits })],
])('a raw call has limits only if it is given them: %s of %i', async (name, demand, derive) => {
  expect(await derive({ [name]: demand })).toEqual(await derive(undefined));
  const error = await rejectionOf((async () => derive({ [name]: demand - 1 }))());
  expect(error).toMatchObject({ code: 'COST_LIMIT', message: expect.stringContaining(name) });
});

test('empty limits are the default ones', async () => {
  await expect(argon2id('', SALT, { ...TINY, passes: 1025, limits: {} })).rejects.toMatchObject({
    code: 'COST_LIMIT',
  });
});

import { createRequire } from 'node:module';
import real from 'argon2';
import fc from 'fast-check';
import ours, * as named from 'hashlanes/compat/argon2';
import { expect, test } from 'vitest';
import { rowOf } from '../support/older-rows.js';
import { bytes } from '../support/oracles.js';

const CHEAP = { memoryCost: 32, timeCost: 1, parallelism: 2 };
const buffer = (min, max) => bytes(min, max).map((array) => Buffer.from(array));

test("it has the package's exports: named, default and by require", () => {
  const required = createRequire(import.meta.url)('hashlanes/compat/argon2');
  for (const exports of [ours, named, required]) {
    for (const [name, value] of Object.entries(real))
      expect(exports[name], name).toEqual(
        typeof value === 'function' ? expect.any(Function) : value,
      );
  }
});

test('hash gives what the package gives, and each verifies the other', () => {
  const options = fc.record(
    {
      salt: buffer(8, 40),
      memoryCost: fc.integer({ min: 32, max: 200 }),
      timeCost: fc.integer({ min: 1, max: 4 }),
      parallelism: fc.constantFrom(1, 1, 1, 2),
      hashLength: fc.integer({ min: 4, max: 100 }),
      type: fc.constantFrom(real.argon2d, real.argon2i, real.argon2id),
      version: fc.constantFrom(0x10, 0x13),
      secret: buffer(0, 20),
      associatedData: buffer(0, 20),
      unknown: fc.constant(true),
    },
    { requiredKeys: ['salt', 'memoryCost'] },
  );
  const password = fc.oneof(fc.string({ unit: 'binary' }), buffer(0, 40));
  const agrees = fc.asyncProperty(password, options, async (text, given) => {
    const digest = await real.hash(text, given);
    expect(await ours.hash(text, given)).toBe(digest);
    const raw = { ...given, raw: true };
    expect(await ours.hash(text, raw)).toStrictEqual(await real.hash(text, raw));
    for (const attempt of [text, 'wrong'])
      for (const settings of [given, undefined])
        expect(await ours.verify(digest, attempt, settings)).toBe(
          await real.verify(digest, attempt, settings),
        );
    for (const change of [
      {},
      { timeCost: 2 },
      { version: 0x10 },
      { type: 0 },
      { parallelism: '4' },
    ]) {
      const wanted = { ...given, ...change };
      expect(ours.needsRehash(digest, wanted)).toBe(real.needsRehash(digest, wanted));
    }
  });
  return fc.assert(agrees, { seed: 1, numRuns: 15 });
});

test("the defaults are the package's", async () => {
  const digest = await ours.hash('password');
  expect(digest).toMatch(/^\$argon2id\$v=19\$[^$]+\$[^$]{22}\$[^$]{43}$/);
  expect([real.needsRehash(digest), ours.needsRehash(digest)]).toEqual([false, false]);
  const [one, other] = [await ours.hash('password', CHEAP), await ours.hash('password', CHEAP)];
  expect(one).not.toBe(other);
  expect(await real.verify(one, 'password')).toBe(true);
});

test("as there, another scheme's hash is false and needs a rehash", async () => {
  for (const { verify, needsRehash } of [real, ours]) {
    for (const format of ['bcrypt', 'phc-scrypt'])
      expect(await verify(rowOf(format), 'pw')).toBe(false);
    expect(needsRehash(rowOf('phc-scrypt'))).toBe(true);
    for (const digest of ['', 'text', undefined])
      await expect(verify(digest, 'pw')).rejects.toThrow();
  }
});

test.each([
  { memoryCost: 15 },
  { memoryCost: 2 ** 32 },
  { timeCost: 0 },
  { parallelism: 2 ** 24 },
  { hashLength: 3 },
  { salt: Buffer.alloc(7) },
])('as there, hash refuses %o, by that name', async (change) => {
  await expect(real.hash('pw', { ...CHEAP, ...change })).rejects.toThrow();
  await expect(ours.hash('pw', { ...CHEAP, ...change })).rejects.toThrow(
    `hash: ${Object.keys(change)} must`,
  );
});

test('unlike there, verify has limits', async () => {
  const digest = await real.hash('pw', { memoryCost: 8, parallelism: 1, timeCost: 1025 });
  await expect(ours.verify(digest, 'pw')).rejects.toMatchObject({ code: 'COST_LIMIT' });
  expect(await ours.verify(digest, 'pw', { limits: { maxPasses: 1025 } })).toBe(true);
});

test('as there, costs may be text, as from process.env', async () => {
  const salt = Buffer.alloc(16);
  const asText = { salt, memoryCost: '32', timeCost: '2', parallelism: '2', hashLength: '20' };
  const digest = await ours.hash('pw', asText);
  expect(digest).toBe(await real.hash('pw', { ...CHEAP, salt, timeCost: 2, hashLength: 20 }));
  expect(ours.needsRehash(digest, asText)).toBe(false);
  await expect(ours.hash('pw', { timeCost: 'two' })).rejects.toThrow('timeCost must be a number');
});

test.each([
  ['a long hash', 'pw', { hashLength: 4096 }],
  ['long data', 'pw', { associatedData: Buffer.alloc(5000) }],
  ['a long password', 'x'.repeat(2 ** 21), {}],
])('verify takes what hash wrote with %s', async (_, password, options) => {
  const digest = await ours.hash(password, { ...CHEAP, ...options });
  expect([await ours.verify(digest, password), await real.verify(digest, password)]).toEqual([
    true,
    true,
  ]);
  expect(ours.needsRehash(digest, CHEAP)).toBe(false);
});

import native from 'argon2';
import fc from 'fast-check';
import * as hashWasm from 'hash-wasm';
import * as hashlanes from 'hashlanes';
import { describe, expect, test } from 'vitest';
import { hex, pattern } from '../support/bytes.js';
import { EVERY_BUILD_AND_MODE, enter, SALT, useFreshPool, VARIANTS } from '../support/setups.js';

useFreshPool();

const SEED = 9106;
const bytes = (minLength, maxLength) => fc.uint8Array({ minLength, maxLength, size: 'max' });

const costs = fc
  .tuple(fc.integer({ min: 1, max: 9 }), fc.nat(5000), fc.integer({ min: 1, max: 3 }))
  .map(([parallelism, extra, passes]) => ({
    memoryKiB: 8 * parallelism + extra,
    passes,
    parallelism,
  }));

const job = fc.record({
  variant: fc.constantFrom(...VARIANTS),
  costs,
  password: bytes(1, 300), // hash-wasm refuses an empty one.
  salt: bytes(8, 70),
  secret: bytes(0, 40),
  associatedData: bytes(0, 40),
  outputLength: fc.integer({ min: 4, max: 300 }),
  version: fc.constantFrom(16, 19),
});

const ours = ({ variant, password, salt, costs, ...options }) =>
  hashlanes[variant](password, salt, { ...costs, ...options });

function byNative({ variant, password, costs, outputLength = 32, version = 19, ...inputs }, raw) {
  return native.hash(Buffer.from(password), {
    ...Object.fromEntries(
      Object.entries(inputs).map(([name, value]) => [name, Buffer.from(value)]),
    ),
    type: native[variant],
    memoryCost: costs.memoryKiB,
    timeCost: costs.passes,
    parallelism: costs.parallelism,
    hashLength: outputLength,
    version,
    raw,
  });
}

function byHashWasm({ variant, password, salt, secret, costs, outputLength }, outputType) {
  const { memoryKiB: memorySize, passes: iterations, parallelism } = costs;
  const options = { password, salt, secret, memorySize, iterations, parallelism, outputType };
  return hashWasm[variant]({ ...options, hashLength: outputLength });
}

const forAll = (arbitrary, numRuns, check, seed = SEED) =>
  fc.assert(fc.asyncProperty(arbitrary, check), { seed, numRuns });

describe.each(EVERY_BUILD_AND_MODE.map((setup, i) => ({ ...setup, seed: SEED + i })))(
  '$build, $mode',
  (setup) => {
    test('agrees with argon2', async () => {
      await enter(setup);
      const check = async (given) =>
        expect(hex(await ours(given))).toBe(hex(await byNative(given, true)));
      await forAll(job, 40, async (given) => void (await check(given)), setup.seed);
    });

    test('agrees with hash-wasm', async () => {
      await enter(setup);
      const check = async ({ associatedData: _, version: __, ...given }) => {
        expect(hex(await ours(given))).toBe(await byHashWasm(given, 'hex'));
      };
      await forAll(job, 20, check, setup.seed);
    });
  },
);

test.each([
  [
    'inputs at the edges of the window',
    { password: pattern(8192), salt: pattern(8193), secret: pattern(16_383) },
  ],
  ['a tag that fills the window', { outputLength: 8192 }],
  ['a tag whose last piece misses the window', { outputLength: 8193 }],
  ['a tag of a mebibyte', { outputLength: 2 ** 20 + 33 }],
  [
    'more lanes than one step gathers',
    { costs: { memoryKiB: 8 * 1025, passes: 1, parallelism: 1025 } },
  ],
])('agrees with argon2 on %s', async (_, changes) => {
  const costs = { memoryKiB: 8, passes: 1, parallelism: 1 };
  const given = { variant: 'argon2id', password: 'password', salt: SALT, costs, ...changes };
  expect(hex(await ours(given))).toBe(hex(await byNative(given, true)));
});

describe('stored hashes', () => {
  const login = fc.record({ password: fc.string({ unit: 'grapheme', minLength: 1 }), costs });

  test('ours verify in argon2 and hash-wasm, as the text in NFC', () =>
    forAll(login, 15, async ({ password: typed, costs }) => {
      const hash = await hashlanes.hashPassword(typed, costs);
      const password = typed.normalize('NFC');
      expect(await native.verify(hash, password)).toBe(true);
      expect(await native.verify(hash, `${password}x`)).toBe(false);
      expect(await hashWasm.argon2Verify({ hash, password })).toBe(true);
    }));

  test('ours with a secret verify in argon2', async () => {
    const hash = await hashlanes.hashPassword('password', {
      ...hashlanes.presets.owasp,
      secret: 'pepper',
    });
    expect(await native.verify(hash, 'password', { secret: Buffer.from('pepper') })).toBe(true);
    expect(await native.verify(hash, 'password')).toBe(false);
  });

  test('theirs verify here', () =>
    forAll(job, 20, async (given) => {
      const { password, secret } = given;
      const options = secret?.length ? { secret } : {};
      for (const stored of [await byNative(given, false), await byHashWasm(given, 'encoded')]) {
        expect(await hashlanes.verifyPassword(stored, password, options)).toBe(true);
        expect(await hashlanes.verifyPassword(stored, password.subarray(1), options)).toBe(false);
      }
    }));
});

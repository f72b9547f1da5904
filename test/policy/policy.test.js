import argon2 from 'argon2';
import {
  configure,
  createPasswords,
  hashPassword,
  parsePasswordHash,
  presets,
  verifyPassword,
} from 'hashlanes';
import { commonFormats } from 'hashlanes/formats';
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { CHEAP_ROWS, PASSWORD, rowOf } from '../support/older-rows.js';
import { QUICK, rejectionOf, TINY, useFreshPool } from '../support/setups.js';
import { watchWasm } from '../support/watch-wasm.cjs';

useFreshPool();
beforeEach(() => configure({ threads: 0 }));

const watcher = watchWasm();
afterAll(watcher.restore);

const policy = (options) => createPasswords({ ...QUICK, formats: commonFormats, ...options });
const [OLD, NEW] = ['2026', '2027'].map((id) => ({ id, secret: `the pepper of ${id}` }));
const ARGON2_TINY = { memoryCost: 8, timeCost: 1, parallelism: 1 };

/** Logs in, and gives the row that the policy asked to store, if any. */
async function upgradeOf({ verify }, stored) {
  const onUpgrade = vi.fn();
  expect(await verify(stored, PASSWORD, { onUpgrade })).toBe(true);
  expect(onUpgrade.mock.calls.length).toBeLessThan(2);
  return onUpgrade.mock.calls[0]?.[0];
}

test('hash writes a current row, which the argon2 package verifies', async () => {
  const passwords = policy();
  const stored = await passwords.hash(PASSWORD);
  expect(await argon2.verify(stored, PASSWORD)).toBe(true);
  expect(await passwords.hash(PASSWORD)).not.toBe(stored);
  expect(passwords.inspect(stored)).toEqual({ scheme: 'argon2id', format: 'phc', isCurrent: true });
  expect(await upgradeOf(passwords, stored)).toBeUndefined();
  expect(await passwords.verify(stored, 'wrong')).toBe(false);
});

test('the default costs are those of hashPassword', async () => {
  const { memoryKiB, passes, parallelism } = presets.rfc9106LowMemory;
  const stored = (await policy().hash('')).replace(
    'm=8,t=1,p=1',
    `m=${memoryKiB},t=${passes},p=${parallelism}`,
  );
  expect(createPasswords().inspect(stored).isCurrent).toBe(true);
});

describe('an upgrade', () => {
  test.each(CHEAP_ROWS)('replaces $format, after the right password alone', async (row) => {
    const passwords = policy({ formats: row.formats });
    const onUpgrade = vi.fn();
    expect(await passwords.verify(row.stored, 'wrong', { onUpgrade })).toBe(false);
    expect(onUpgrade).not.toHaveBeenCalled();
    const upgraded = await upgradeOf(passwords, row.stored);
    expect(await argon2.verify(upgraded, PASSWORD)).toBe(true);
    expect(passwords.inspect(upgraded).isCurrent).toBe(true);
  });

  test.each([
    { type: argon2.argon2i },
    { version: 16 },
    { memoryCost: 9 },
    { timeCost: 2 },
    { salt: Buffer.alloc(15) },
    { hashLength: 15 },
    { associatedData: Buffer.from('data') },
  ])('replaces Argon2 with %o', async (change) => {
    const stored = await argon2.hash(PASSWORD, { ...ARGON2_TINY, ...change });
    expect(policy().inspect(stored).isCurrent).toBe(false);
    expect(policy().inspect(await upgradeOf(policy(), stored)).isCurrent).toBe(true);
  });

  test('leaves a salt and a hash of 16 bytes alone', async () => {
    const stored = await argon2.hash(PASSWORD, { ...ARGON2_TINY, hashLength: 16 });
    expect(await upgradeOf(policy(), stored)).toBeUndefined();
  });

  test('is told the previous row, exactly as it was passed', async () => {
    for (const stored of [`${rowOf('bcrypt')}  `, Buffer.from(rowOf('bcrypt'))]) {
      const onUpgrade = vi.fn();
      await policy().verify(stored, PASSWORD, { onUpgrade });
      expect(onUpgrade.mock.calls[0][1]).toBe(stored);
    }
  });

  test('is awaited, and hashes the password as it was at the call', async () => {
    const password = Buffer.from(PASSWORD);
    let saved;
    async function onUpgrade(hash) {
      await new Promise((resolve) => setTimeout(resolve, 5));
      saved = hash;
    }
    const login = policy().verify(rowOf('bcrypt'), password, { onUpgrade });
    password.fill(1);
    expect(await login).toBe(true);
    expect(await argon2.verify(saved, PASSWORD)).toBe(true);
  });

  test('that fails goes to onUpgradeError, and never fails the login', async () => {
    const failure = new Error('the database is away');
    const fail = () => {
      throw failure;
    };
    for (const onUpgrade of [fail, async () => fail()]) {
      const onUpgradeError = vi.fn(onUpgrade);
      const { verify } = policy({ onUpgradeError });
      expect(await verify(rowOf('bcrypt'), PASSWORD, { onUpgrade })).toBe(true);
      expect(onUpgradeError.mock.calls).toEqual([[failure]]);
    }

    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    expect(await policy().verify(rowOf('bcrypt'), PASSWORD, { onUpgrade: fail })).toBe(true);
    expect(warn.mock.calls).toEqual([[expect.stringContaining(failure.message)]]);
  });

  test('is dropped without a word once the client has left', async () => {
    const controller = new AbortController();
    configure({ onJob: () => controller.abort() });
    const [onUpgrade, onUpgradeError] = [vi.fn(), vi.fn()];
    const options = { onUpgrade, signal: controller.signal };
    expect(await policy({ onUpgradeError }).verify(rowOf('bcrypt'), PASSWORD, options)).toBe(true);
    expect([onUpgrade.mock.calls, onUpgradeError.mock.calls]).toEqual([[], []]);
  });
});

describe('peppers', () => {
  test('the newest is hashed in, and named by the row', async () => {
    const stored = await policy({ peppers: [NEW, OLD] }).hash(PASSWORD);
    expect(Buffer.from(parsePasswordHash(stored).keyId).toString()).toBe(NEW.id);
    expect(await argon2.verify(stored, PASSWORD, { secret: Buffer.from(NEW.secret) })).toBe(true);
    const mistaken = policy({ peppers: [{ ...NEW, secret: OLD.secret }] });
    expect(await mistaken.verify(stored, PASSWORD)).toBe(false);
  });

  test('rotate at login, after which the old one can go', async () => {
    const stored = await policy({ peppers: [OLD] }).hash(PASSWORD);
    const rotated = await upgradeOf(policy({ peppers: [NEW, OLD] }), stored);
    const after = policy({ peppers: [NEW] });
    expect(await upgradeOf(after, rotated)).toBeUndefined();
    expect(after.inspect(stored).isCurrent).toBe(false);
    for (const { verify } of [after, policy()])
      expect((await rejectionOf(verify(stored, PASSWORD))).code).toBe('UNKNOWN_PEPPER');
  });

  test('a row without a keyid is tried with the pepper without an id, and then with none', async () => {
    const { secret } = OLD;
    const plain = await hashPassword(PASSWORD, TINY);
    const peppered = await hashPassword(PASSWORD, { ...TINY, secret });
    expect(await upgradeOf(policy({ peppers: [NEW] }), plain)).toContain('keyid=');
    expect(await upgradeOf(policy({ peppers: [NEW, { secret }] }), peppered)).toContain('keyid=');
    expect(await upgradeOf(policy({ peppers: [{ secret }] }), peppered)).toBeUndefined();
  });

  test('the first one lets in the rows from before it, and is added to them', async () => {
    const passwords = policy({ peppers: [{ secret: OLD.secret }] });
    for (const stored of [await policy().hash(PASSWORD), await policy().wrap(rowOf('bcrypt'))]) {
      expect(await passwords.verify(stored, 'wrong')).toBe(false);
      const upgraded = await upgradeOf(passwords, stored);
      expect(await argon2.verify(upgraded, PASSWORD, { secret: Buffer.from(OLD.secret) })).toBe(
        true,
      );
      expect(await upgradeOf(passwords, upgraded)).toBeUndefined();
    }
  });

  test('verifyPassword says so if a row names one and it has no secret', async () => {
    const stored = await policy({ peppers: [NEW] }).hash(PASSWORD);
    expect((await rejectionOf(verifyPassword(stored, PASSWORD))).code).toBe('UNKNOWN_PEPPER');
    expect(await verifyPassword(stored, PASSWORD, { secret: NEW.secret })).toBe(true);
    expect(await verifyPassword(stored, PASSWORD, { secret: OLD.secret })).toBe(false);
  });

  test('are copied, and outlive the jobs that take them to a worker', async () => {
    configure({ threads: 1 });
    const secret = Uint8Array.from(Buffer.from(NEW.secret));
    const { hash } = policy({ peppers: [{ secret }] });
    secret.fill(0);
    for (const stored of [await hash(PASSWORD), await hash(PASSWORD)])
      expect(await argon2.verify(stored, PASSWORD, { secret: Buffer.from(NEW.secret) })).toBe(true);
  });
});

describe('an unknown user', () => {
  test.each([
    [null, '', [NEW], 1],
    [undefined, '', [NEW], 1],
    ['!', '', [NEW], 1],
    [null, 'é²', [NEW], 3],
    [null, 'wrong', [{ secret: NEW.secret }], 2],
  ])('%s costs the steps of the wrong password %j', async (missing, attempt, peppers, steps) => {
    const costs = { memoryKiB: 4096, passes: 2, parallelism: 2 };
    const { hash, verify } = policy({ costs, peppers });
    const stored = await hash(PASSWORD);
    async function workOf(row) {
      const jobs = [];
      configure({ onJob: ({ call, outcome }) => jobs.push([call, outcome]) });
      const before = watcher.scan().fills;
      expect(await verify(row, attempt)).toBe(false);
      return { jobs, fills: watcher.scan().fills - before };
    }
    const [known, unknown] = [await workOf(stored), await workOf(missing)];
    expect(unknown).toEqual(known);
    expect(known.jobs).toEqual(Array(steps).fill(['passwords.verify', 'completed']));
    expect(known.fills).toBeGreaterThan(1);
  });

  test('gets the errors that a known one gets', async () => {
    const signal = AbortSignal.abort(new Error('gone'));
    for (const stored of [null, rowOf('bcrypt'), await policy().hash(PASSWORD)]) {
      await expect(policy().verify(stored, undefined)).rejects.toThrow('password must be a string');
      await expect(policy().verify(stored, 'x'.repeat(2 ** 20 + 1))).rejects.toThrow(RangeError);
      await expect(policy().verify(stored, 'pw', { signal })).rejects.toThrow('gone');
    }
  });
});

describe('minimumFailureMs', () => {
  test('holds back no true, and gives way to an abort', async () => {
    const { verify } = policy({ minimumFailureMs: 2 ** 31 - 1 });
    expect(await verify(rowOf('bcrypt'), PASSWORD)).toBe(true);
    const controller = new AbortController();
    configure({ onJob: () => setTimeout(() => controller.abort(new Error('gone')), 5) });
    await expect(verify(null, 'pw', { signal: controller.signal })).rejects.toThrow('gone');
  });
});

test.each([
  [{ peppers: [{ id: 'a', secret: undefined }] }, TypeError, 'peppers[0].secret is missing'],
  [{ peppers: [NEW, { secret: '' }] }, TypeError, 'peppers[1].secret is missing or empty'],
  [{ peppers: [NEW, NEW] }, TypeError, 'peppers[1] has the same id'],
  [{ peppers: [{ ...NEW, id: '' }] }, RangeError, 'peppers[0].id must be'],
  [{ peppers: [{ ...NEW, id: 'nine byte' }] }, RangeError, 'peppers[0].id must be'],
  [{ peppers: [{ ...NEW, id: 2027 }] }, TypeError, 'peppers[0].id must be'],
  [{ peppers: [undefined] }, TypeError, 'peppers[0].secret is missing'],
  [{ peppers: NEW }, TypeError, 'peppers must be an array'],
  [{ secret: 'pepper' }, TypeError, 'unknown option secret'],
  [{ costs: { memoryCost: 8 } }, TypeError, 'unknown option memoryCost'],
  [{ minimumFailureMs: -1 }, RangeError, 'minimumFailureMs must be at least 0'],
  [{ onUpgradeError: true }, TypeError, 'onUpgradeError must be a function'],
  [{ limits: { maxMemoryKiB: 7 } }, Error, 'memoryKiB is 8, but limits.maxMemoryKiB is 7'],
])('createPasswords refuses %j', (options, type, why) => {
  expect(() => policy(options)).toThrow(type);
  expect(() => policy(options)).toThrow(`createPasswords: ${why}`);
});

test.each(['', '  ', '*', '!', '*LK*', `!${rowOf('bcrypt')}`, '{CRYPT}!'])(
  '%j means no password',
  async (stored) => {
    const { verify, inspect, wrap } = policy();
    for (const password of ['', stored, PASSWORD])
      expect(await verify(stored, password)).toBe(false);
    expect(inspect(stored)).toEqual({ scheme: 'none', format: 'no-password', isCurrent: true });
    expect(await wrap(stored)).toBe(stored);
  },
);

test.each([null, undefined])('%s is a row without a password', async (stored) => {
  const { inspect, wrap } = policy();
  expect(inspect(stored)).toEqual(inspect('!'));
  expect(await wrap(stored)).toBe(stored);
});

test.each(['sha512-crypt', 'md5-crypt', 'phpass'])(
  'an attempt that is too long for %s is a wrong one',
  async (format) => {
    const { verify, wrap } = policy();
    for (const stored of [rowOf(format), await wrap(rowOf(format))])
      expect(await verify(stored, 'x'.repeat(5000))).toBe(false);
  },
);

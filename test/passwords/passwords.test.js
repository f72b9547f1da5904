import {
  calibrate,
  createKeyParameters,
  deriveKeys,
  formatPasswordHash,
  HashlanesError,
  hashPassword,
  needsRehash,
  parsePasswordHash,
  presets,
  verifyPassword,
} from 'hashlanes';
import { describe, expect, onTestFinished, test } from 'vitest';
import foreignHashes from '../fixtures/foreign-hashes.json';
import storedHashes from '../fixtures/stored-hashes.json';
import { enter, rejectionOf, TINY, useFreshPool } from '../support/setups.js';
import { watchWasm } from '../support/watch-wasm.cjs';

useFreshPool();

const withCosts = (costs, head = 'argon2id$v=19') => `$${head}$${costs}$c2FsdHNhbHQ$aGFzaGhhc2g`;

test('hashPassword writes the form that every library reads, with a fresh salt', async () => {
  const [first, second] = await Promise.all([hashPassword('pw'), hashPassword('pw')]);
  expect(first).toMatch(/^\$argon2id\$v=19\$m=65536,t=3,p=4\$[A-Za-z\d+/]{22}\$[A-Za-z\d+/]{43}$/);
  expect(parsePasswordHash(first).salt).not.toEqual(parsePasswordHash(second).salt);
});

test.each([...storedHashes, ...foreignHashes])(
  'verifies $stored',
  async ({ stored, password, secret }) => {
    expect(await verifyPassword(stored, password, secret && { secret })).toBe(true);
    expect(await verifyPassword(stored, `${password} `, secret && { secret })).toBe(false);
    expect(await verifyPassword(stored, password, { secret: 'another' })).toBe(false);
  },
);

test('a difference in any byte of the hash is a mismatch', async () => {
  const fields = parsePasswordHash(await hashPassword('pw', TINY));
  expect(await verifyPassword(formatPasswordHash(fields), 'pw')).toBe(true);
  for (let at = 0; at < fields.hash.length; at++) {
    const hash = fields.hash.with(at, fields.hash[at] ^ (1 << (at % 8)));
    expect(await verifyPassword(formatPasswordHash({ ...fields, hash }), 'pw'), `byte ${at}`).toBe(
      false,
    );
  }
});

test('a password may be empty, and have up to 1 MiB', async () => {
  const longest = 'é'.repeat(2 ** 19);
  for (const password of ['', longest]) {
    expect(await verifyPassword(await hashPassword(password, TINY), password)).toBe(true);
  }
  const refusal = (call) =>
    new RangeError(`${call}: password must be at most 1048576 bytes long, got 1048577`);
  await expect(hashPassword(`${longest}x`)).rejects.toThrow(refusal('hashPassword'));
  await expect(
    verifyPassword(withCosts('m=8,t=1,p=1'), new Uint8Array(2 ** 20 + 1)),
  ).rejects.toThrow(refusal('verifyPassword'));
});

test.each([undefined, null, '', new Uint8Array()])('the secret %o is refused', async (secret) => {
  const parameters = createKeyParameters();
  for (const call of [
    () => hashPassword('pw', { ...TINY, secret }),
    () => verifyPassword(withCosts('m=8,t=1,p=1'), 'pw', { secret }),
    () => deriveKeys('pw', parameters, { key: 32 }, { secret }),
  ])
    await expect(call()).rejects.toMatchObject({
      name: 'TypeError',
      message: expect.stringContaining('secret is missing or empty'),
    });
});

test("hashPassword refuses other libraries' options", async () => {
  await expect(hashPassword('pw', { timeCost: 3 })).rejects.toThrow('use passes');
  await expect(hashPassword('pw', { hashLength: 16 })).rejects.toThrow(
    'outputLength cannot be set here',
  );
  await expect(hashPassword('pw', { salt: 'saltsalt' })).rejects.toThrow(TypeError);
});

describe('limits', () => {
  test.each([
    [{ memoryKiB: 2 ** 21 + 1, passes: 1, parallelism: 1 }, 'limits.maxMemoryKiB is 2097152'],
    [{ memoryKiB: 8, passes: 1025, parallelism: 1 }, 'limits.maxPasses is 1024'],
    [{ memoryKiB: 4096, passes: 1, parallelism: 257 }, 'limits.maxParallelism is 256'],
    [{ memoryKiB: 2 ** 20, passes: 9, parallelism: 1 }, 'limits.maxWork is 8388608'],
  ])('%o is refused before any allocation', async (costs, message) => {
    await enter({ mode: 'inline', threads: 0 });
    const watcher = watchWasm();
    onTestFinished(watcher.restore);
    const stored = withCosts(`m=${costs.memoryKiB},t=${costs.passes},p=${costs.parallelism}`);
    for (const pending of [verifyPassword(stored, 'pw'), hashPassword('pw', costs)].map(
      rejectionOf,
    )) {
      expect(await pending).toBeInstanceOf(HashlanesError);
      expect(await pending).toMatchObject({
        code: 'COST_LIMIT',
        message: expect.stringContaining(message),
      });
    }
    expect(watcher.scan()).toMatchObject({ created: 0, fills: 0 });
  });

  test('can be raised and lowered one at a time, and include their own value', async () => {
    const stored = await hashPassword('pw', {
      ...TINY,
      passes: 1025,
      limits: { maxPasses: Infinity },
    });
    expect(await verifyPassword(stored, 'pw', { limits: { maxPasses: 1025 } })).toBe(true);
    const lowered = verifyPassword(stored, 'pw', { limits: { maxPasses: 1025, maxWork: 8199 } });
    await expect(lowered).rejects.toMatchObject({ code: 'COST_LIMIT' });
  });

  test.each([
    [{ maxPasses: NaN }, RangeError],
    [{ maxWork: 0 }, RangeError],
    [{ maxMemory: 1 }, TypeError],
    [null, TypeError],
  ])('%o are refused', async (limits, type) => {
    await expect(hashPassword('pw', { ...TINY, limits })).rejects.toThrow(type);
  });
});

test.each([
  [withCosts('m=65536,t=3,p=4'), undefined, false],
  [`argon2${withCosts('m=65536,p=4,t=3')}`, undefined, false],
  [withCosts('m=19456,t=2,p=1'), presets.owasp, false],
  [withCosts('m=65536,t=5,p=4'), { passes: 5 }, false],
  [withCosts('m=65537,t=3,p=4'), undefined, true],
  [withCosts('m=65536,t=4,p=4'), undefined, true],
  [withCosts('m=65536,t=3,p=1'), undefined, true],
  [withCosts('m=65536,t=3,p=4', 'argon2i$v=19'), undefined, true],
  [withCosts('m=65536,t=3,p=4', 'argon2id$v=16'), undefined, true],
  [withCosts('m=65536,t=3,p=4', 'argon2id'), undefined, true],
])('needsRehash(%s, %o) is %s', (stored, costs, expected) => {
  expect(needsRehash(stored, costs)).toBe(expected);
});

describe('calibrate', () => {
  test("never goes below OWASP's minimum", async () => {
    expect(await calibrate({ targetMs: 1, maxMemoryKiB: 2 ** 20, parallelism: 1 })).toEqual(
      presets.owasp,
    );
    await expect(calibrate({ targetMs: 100, maxMemoryKiB: 8192 })).rejects.toThrow(
      "maxMemoryKiB must be at least 19456 (OWASP's minimum), got 8192",
    );
  });

  test('takes all the memory allowed, then adds passes, and stays within the default limits', async () => {
    const costs = await calibrate({ targetMs: 10 ** 9, maxMemoryKiB: 20_000 });
    expect(costs).toEqual({
      memoryKiB: 20_000,
      passes: Math.floor(2 ** 23 / 20_000),
      parallelism: 4,
    });
  });

  test('can be aborted', async () => {
    const signal = AbortSignal.timeout(5);
    const error = await rejectionOf(
      calibrate({ targetMs: 10 ** 6, maxMemoryKiB: 2 ** 21, signal }),
    );
    expect(error).toBe(signal.reason);
  });

  test('needs a target', async () => {
    await expect(calibrate({ maxMemoryKiB: 2 ** 16 })).rejects.toThrow('targetMs must be a number');
  });
});

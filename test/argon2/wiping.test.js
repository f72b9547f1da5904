// After a job, every memory must be as it was when new: nothing but the kernel's constants.
import { createHash } from 'node:crypto';
import { Worker } from 'node:worker_threads';
import native from 'argon2';
import {
  argon2id,
  argon2idSync,
  configure,
  hashPassword,
  hashStream,
  kt128,
  verifyPassword,
} from 'hashlanes';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { pattern } from '../support/bytes.js';
import { probes } from '../support/probes.js';
import {
  EVERY_BUILD_AND_MODE,
  enter,
  rejectionOf,
  SALT,
  SHARED,
  startEndless,
  TINY,
  untilIdle,
  useFreshPool,
} from '../support/setups.js';
import { watchWasm } from '../support/watch-wasm.cjs';

useFreshPool();

let fillsUntilFailure = Infinity;
const thisThread = watchWasm({ beforeFill: () => fillsUntilFailure-- === 0 && fail() });
afterAll(thisThread.restore);

const secrets = { secret: 'a pepper', associatedData: pattern(20_000) };
const fail = () => {
  throw new Error('from the callback');
};

describe.each(EVERY_BUILD_AND_MODE)('$build, $mode', (setup) => {
  test('memory is wiped after success, an abort and an error', async () => {
    const { createWorker, scan } = probes();
    await enter(setup, { createWorker });
    async function leftovers() {
      const reports = setup.mode === 'inline' ? [thisThread.scan()] : await scan();
      return reports.reduce(
        (sum, report) => sum + report.leftovers + (report.unwipedInputs ?? 0),
        0,
      );
    }

    await argon2id('password', SALT, {
      ...SHARED,
      ...secrets,
      memoryKiB: 20_011,
      outputLength: 9000,
    });
    expect(await leftovers(), 'after success').toBe(0);

    const endless = startEndless({ ...secrets, parallelism: 3 });
    await endless.begun;
    expect(await leftovers(), 'the scan sees a running job').toBeGreaterThan(100_000);
    await endless.abort();
    await untilIdle();
    expect(await leftovers(), 'after an abort').toBe(0);

    // The first report comes early in the first pass, when only some segments have been written.
    const failing = argon2id('password', SALT, { ...SHARED, ...secrets, onProgress: fail });
    await expect(failing).rejects.toThrow('from the callback');
    await untilIdle();
    expect(await leftovers(), 'after an error').toBe(0);

    const inputsSeen = (await scan()).reduce((sum, { inputs }) => sum + inputs, 0);
    expect(inputsSeen, 'four for each job').toBe(setup.mode === 'inline' ? 0 : 12);
  });
});

test.each([3, 4, 5])(
  '%i lanes that go in pairs are right, and are wiped after an early error',
  async (parallelism) => {
    const { createWorker, scan } = probes();
    configure({ threads: parallelism < 4 ? 1 : 2, createWorker });
    const costs = { memoryKiB: 32_777, passes: 2, parallelism };
    const theirs = {
      memoryCost: 32_777,
      timeCost: 2,
      parallelism,
      salt: Buffer.from(SALT),
      raw: true,
    };
    expect(Buffer.from(await argon2id('password', SALT, costs))).toEqual(
      await native.hash('password', theirs),
    );
    await rejectionOf(argon2id('password', SALT, { ...costs, onProgress: fail }));
    await untilIdle();
    expect((await scan()).filter(({ leftovers }) => leftovers > 0)).toEqual([]);
  },
);

describe('the scan finds what a removed wipe leaves behind', () => {
  const [password, secret] = [
    'a password to look for',
    'a pepper to look for, which is the longer',
  ];
  const le32 = (...numbers) => Buffer.from(Uint32Array.of(...numbers).buffer);
  const sized = (text) => [le32(text.length), Buffer.from(text)];
  const blake2b = (...parts) => createHash('blake2b512').update(Buffer.concat(parts)).digest();

  // RFC 9106 section 3.2. With one pass, the first block of the matrix is never overwritten.
  // Its words are not kept in order, so the scan looks for one of them.
  const costs = { memoryKiB: 16_384, passes: 1, parallelism: 4 };
  const initialHash = blake2b(
    le32(4, 32, 16_384, 1, 19, 2),
    ...[password, SALT, secret, ''].flatMap(sized),
  );
  const matrix = blake2b(le32(1024), initialHash, le32(0, 0)).subarray(0, 8);

  test.each([
    [undefined, []],
    ['kdf_wipe', ['matrix']],
    ['wipe', ['secret', 'initialHash', 'key']],
  ])('without %s: %j', async (disabled, expected) => {
    const { createWorker, scan } = probes({ disabled });
    configure({ createWorker });
    const key = await argon2id(password, SALT, { ...costs, secret });
    const reports = await scan({ password, secret, initialHash, matrix, key });
    const found = reports.flatMap((report) => report.found);
    expect(found).toEqual(expect.arrayContaining(expected));
    expect(found.length > 0).toBe(expected.length > 0);
    expect(reports.some(({ leftovers }) => leftovers > 0)).toBe(expected.length > 0);
  });
});

test("a worker wipes its memory when the job fails by its helper's death", async () => {
  // The owner is kept from being terminated, so that it can be asked.
  const { createWorker, scan, workers } = probes({ role: 'helper', midJob: 'exit' });
  configure({ createWorker: () => Object.assign(createWorker(), { terminate: async () => {} }) });
  onTestFinished(() =>
    Promise.all(workers.map((worker) => Worker.prototype.terminate.call(worker))),
  );
  expect(await startEndless(secrets).outcome).toMatchObject({ code: 'WORKER_FAILED' });
  expect((await scan())[0]).toMatchObject({ created: 1, leftovers: 0, unwipedInputs: 0 });
});

test.each([undefined, 'wipe'])(
  'the workers of hashStream wipe their memories: without %s',
  async (disabled) => {
    const { createWorker, scan } = probes({ disabled });
    configure({ createWorker });
    await hashStream(kt128, pattern(25 * 2 ** 20));
    const reports = await scan();
    expect(reports.some(({ inputs }) => inputs > 0)).toBe(true);
    expect(reports.some(({ leftovers }) => leftovers > 0)).toBe(disabled !== undefined);
  },
);

test('a sync call wipes its memory after success and after an error', () => {
  argon2idSync('password', SALT, { ...SHARED, ...secrets });
  expect(thisThread.scan().leftovers).toBe(0);
  expect(() => argon2idSync('password', SALT, { ...SHARED, onProgress: fail })).toThrow('callback');
  expect(thisThread.scan().leftovers).toBe(0);
});

test.each([
  { parallelism: 5, memoryKiB: 200, fills: [0, 1, 4, 5, 6, 19, 20, 21] },
  { parallelism: 5, memoryKiB: 32_777, fills: [1, 4, 5, 13] },
  { parallelism: 300, memoryKiB: 4800, fills: [1, 255, 257, 300, 301, 557, 1199] },
])(
  '$parallelism lanes in $memoryKiB KiB are wiped wherever the work ends',
  ({ fills, ...costs }) => {
    for (const count of fills) {
      fillsUntilFailure = count;
      expect(() => argon2idSync('password', SALT, { ...costs, passes: 2 })).toThrow('callback');
      expect(thisThread.scan().leftovers, `after ${count} fills`).toBe(0);
    }
  },
);

describe("the calling thread's copies of a password are wiped", () => {
  const password = 'a password of its own length';

  /** Returns a function that gives the arrays which have held the password, as they are now. */
  function watchCopies() {
    const encode = vi.spyOn(TextEncoder.prototype, 'encode');
    const set = vi.spyOn(Object.getPrototypeOf(Uint8Array.prototype), 'set');
    onTestFinished(() => vi.restoreAllMocks());
    return () =>
      [...encode.mock.results.map(({ value }) => value), ...set.mock.contexts].filter(
        (array) => array.length === password.length,
      );
  }

  const options = (more) => ({ ...TINY, ...more });
  test.each([
    ['after success', async () => verifyPassword(await hashPassword(password, TINY), password)],
    ['after a sync call', () => argon2idSync(password, SALT, TINY)],
    ['after a bad argument', () => rejectionOf(argon2id(password, 'short', TINY))],
    [
      'when aborted beforehand',
      () => rejectionOf(hashPassword(password, options({ signal: AbortSignal.abort() }))),
    ],
    [
      'when the queue is full',
      async () => {
        configure({ maxQueue: 0 });
        const endless = startEndless();
        await rejectionOf(hashPassword(password, TINY));
        await endless.abort();
      },
    ],
  ])('%s', async (_, act) => {
    configure({ threads: 0 });
    const copies = watchCopies();
    await act();
    expect(copies().length).toBeGreaterThanOrEqual(2);
    expect(copies().filter((array) => array.some(Boolean))).toEqual([]);
  });
});

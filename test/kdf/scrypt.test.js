import crypto from 'node:crypto';
import fc from 'fast-check';
import { configure, scrypt, scryptSync } from 'hashlanes';
import { describe, expect, test } from 'vitest';
import { scryptJob } from '../../dist/node/testing.js';
import { hex, pattern } from '../support/bytes.js';
import { probes } from '../support/probes.js';
import { BUILDS, rejectionOf, thrownBy, useFreshPool } from '../support/setups.js';

useFreshPool();

const TINY = { N: 2, r: 1, p: 1 };

const byNode = (password, salt, { outputLength = 32, ...costs }) =>
  hex(crypto.scryptSync(password, salt, outputLength, { ...costs, maxmem: 2 ** 30 }));

describe.each(BUILDS)('$build agrees with node:crypto', ({ simd }) => {
  test('at random', () => {
    configure({ simd });
    const bytes = fc.uint8Array({ maxLength: 150, size: 'max' });
    const anyOptions = fc.record({
      N: fc.constantFrom(2, 4, 8, 64),
      r: fc.integer({ min: 1, max: 19 }),
      p: fc.integer({ min: 1, max: 5 }),
      outputLength: fc.integer({ min: 1, max: 200 }),
    });
    fc.assert(
      fc.property(bytes, bytes, anyOptions, (...args) => {
        expect(hex(scryptSync(...args))).toBe(byNode(...args));
      }),
    );
  });

  test.each([
    ['inputs and a key longer than the window', 20_000, { ...TINY, outputLength: 20_001 }],
    ['a row longer than a step', 8, { N: 2, r: 4099, p: 2 }],
    ['rounds that end inside a row, on lanes of unequal length', 8, { N: 2048, r: 7, p: 5 }],
    ['many short rows', 8, { N: 8, r: 1, p: 2050 }],
  ])('with %s', async (_, length, options) => {
    configure({ simd, threads: 3 });
    const args = [pattern(length), pattern(length + 1), options];
    expect(hex(await scrypt(...args))).toBe(byNode(...args));
  });
});

describe('threads', () => {
  const planOf = (costs, maxThreads) =>
    scryptJob('scrypt', { ...costs, outputLength: 32 }, '', '').plan(maxThreads);

  test.each([
    ['each has a V of its own', { N: 1024, r: 8, p: 4 }, 4, 4],
    ['there are no more than p', { N: 1024, r: 8, p: 2 }, 8, 2],
    ['none is used that would not shorten the job', { N: 1024, r: 8, p: 4 }, 3, 2],
    ['a tiny job has one', { N: 16, r: 8, p: 4 }, 4, 1],
    ['all fit in 4 GiB', { N: 2 ** 20, r: 8, p: 12 }, 12, 3],
    ['there are no more than the kernel has room for', { N: 1024, r: 8, p: 128 }, 128, 64],
  ])('%s', (_, costs, maxThreads, threads) => {
    const memoryKiB = costs.p + threads * (costs.N + 1);
    expect(planOf(costs, maxThreads)).toMatchObject({ threads, memoryKiB });
  });

  test.each([
    [40_000, true],
    [20_000, false],
  ])('with a budget of %i KiB, a helper joins in: %s', async (memoryBudgetKiB, isHelped) => {
    const { createWorker, scan } = probes();
    configure({ createWorker, memoryBudgetKiB });
    const args = ['password', 'salt', { N: 2 ** 14, r: 8, p: 2 }];
    const expected = byNode(...args);
    const helped = async () => {
      expect(hex(await scrypt(...args))).toBe(expected);
      return (await scan()).filter(({ fills }) => fills > 0).length > 1;
    };
    // The first job may be over before the second worker has started.
    await helped();
    await expect.poll(helped, { timeout: 20_000 }).toBe(isHelped);
  });
});

describe.each([
  ['scrypt', (...args) => rejectionOf(scrypt(...args))],
  ['scryptSync', (...args) => thrownBy(() => scryptSync(...args))],
])('%s refuses', (call, errorOf) => {
  test.each([
    [{ N: undefined }, TypeError, 'N must be a number, got undefined'],
    [{ r: undefined }, TypeError, 'r must be a number, got undefined'],
    [{ p: '1' }, TypeError, 'p must be a number, got string'],
    [{ N: 1 }, RangeError, 'N must be at least 2, got 1'],
    [{ N: 1000 }, RangeError, 'N must be a power of two, got 1000'],
    [{ N: 2 ** 32 + 2 }, RangeError, 'N must be a power of two, got 4294967298'],
    [{ r: 0 }, RangeError, 'r must be at least 1, got 0'],
    [{ p: 1.5 }, RangeError, 'p must be a whole number, got 1.5'],
    [{ r: 2 ** 15, p: 2 ** 15 }, RangeError, 'r * p must be below 2^30, got 32768 * 32768'],
    [{ outputLength: 0 }, RangeError, 'outputLength must be at least 1, got 0'],
    [{ dkLen: 64 }, TypeError, 'unknown option dkLen; use outputLength'],
    [{ onProgress: 1 }, TypeError, 'onProgress must be a function, got number'],
  ])('%o', async (options, type, message) => {
    const error = await errorOf('password', 'salt', { ...TINY, ...options });
    expect(error).toEqual(new type(`${call}: ${message}`));
  });

  test.each([
    [['password', 'salt', 64, TINY], 'got one argument too many'],
    [['password', 'salt', 64], 'options must be an object, got number'],
    [[{ password: 'password', salt: 'salt', ...TINY }], 'not one object as in hash-wasm'],
    [[null, 'salt', TINY], 'password must be a string'],
    [['password', undefined, TINY], 'salt must be a string'],
  ])('the arguments %j', async (args, message) => {
    expect(await errorOf(...args)).toMatchObject({
      name: 'TypeError',
      message: expect.stringContaining(message),
    });
  });

  test.each([{ N: 2 ** 22, r: 8 }, { N: 2 ** 52 }, { p: 2 ** 25 }, { r: 2 ** 23 }])(
    'more memory than 32 bits address: %o',
    async (costs) => {
      expect(await errorOf('password', 'salt', { ...TINY, ...costs })).toMatchObject({
        code: 'OUT_OF_MEMORY',
        message: expect.stringContaining('32-bit WebAssembly'),
      });
    },
  );
});

test('only the async call takes a signal', async () => {
  const options = { ...TINY, signal: AbortSignal.abort('enough') };
  expect(await rejectionOf(scrypt('', '', options))).toBe('enough');
  expect(() => scryptSync('', '', options)).toThrow('unknown option signal');
});

test.each([scrypt, scryptSync])('%o reports progress all through the work', async (derive) => {
  const fractions = [];
  await derive('', '', { N: 2 ** 16, r: 8, p: 1, onProgress: (done) => fractions.push(done) });
  expect(fractions.at(-1)).toBe(1);
  expect(fractions.at(-2)).toBeGreaterThan(0.55);
});

test('wiping after an early error does not page in the rest of a large memory', () => {
  const before = process.memoryUsage.rss();
  const onProgress = () => expect.fail('enough');
  expect(() => scryptSync('', '', { N: 2 ** 19, r: 8, p: 2 ** 18, onProgress })).toThrow('enough');
  expect(process.memoryUsage.rss() - before).toBeLessThan(2 ** 26);
});

// What a caller sees of one job, in each mode.
import { AsyncLocalStorage } from 'node:async_hooks';
import { getEventListeners } from 'node:events';
import { argon2id, argon2idSync, runtimeInfo } from 'hashlanes';
import { beforeEach, describe, expect, test } from 'vitest';
import {
  ENDLESS,
  enter,
  MODES,
  rejectionOf,
  SALT,
  SHARED,
  startEndless,
  TINY,
  untilIdle,
  useFreshPool,
} from '../support/setups.js';

useFreshPool();

const expected = argon2idSync('password', SALT, SHARED);
const derive = (options) => argon2id('password', SALT, { ...SHARED, ...options });

describe.each(MODES)('$mode', (setup) => {
  beforeEach(() => enter(setup));

  test.each([TINY, { ...SHARED, passes: 16 }])('progress rises to exactly 1: %o', async (costs) => {
    const fractions = [];
    await derive({ ...costs, onProgress: (fraction) => fractions.push(fraction) });
    expect(fractions).toEqual([...new Set(fractions)].sort((a, b) => a - b));
    expect(fractions[0]).toBeGreaterThan(0);
    expect(fractions.length).toBeGreaterThanOrEqual(costs === TINY ? 1 : 3);
    expect(fractions.at(-1)).toBe(1);
  });

  test.each([
    ['with many passes', {}],
    ['with one long lane', { memoryKiB: 2 ** 20, parallelism: 1 }],
    ['with very many lanes', { memoryKiB: 2 ** 20, parallelism: 2 ** 17 }],
    ['with more than 2^32 segments', { memoryKiB: 64, passes: 2 ** 32 - 1, parallelism: 8 }],
  ])('an abort stops a job %s, and the next job is right', async (_, costs) => {
    const endless = startEndless(costs);
    await endless.begun;
    await endless.abort();
    expect(await derive()).toEqual(expected);
    await untilIdle();
  });

  test('a signal that is already aborted rejects with its reason, whatever that is', async () => {
    expect(await rejectionOf(derive({ signal: AbortSignal.abort(null) }))).toBe(null);
  });

  test('an abort straight after the call wins, and no progress follows it', async () => {
    const controller = new AbortController();
    const fractions = [];
    const pending = derive({
      ...TINY,
      signal: controller.signal,
      onProgress: (fraction) => fractions.push(fraction),
    });
    controller.abort();
    expect(await rejectionOf(pending)).toBe(controller.signal.reason);
    await untilIdle();
    expect(fractions).toEqual([]);
  });

  test('jobs on one signal share a listener, and leave none', async () => {
    const { signal } = new AbortController();
    const jobs = Array.from({ length: 20 }, () => derive({ ...TINY, signal }));
    expect(getEventListeners(signal, 'abort')).toHaveLength(1);
    await Promise.all(jobs);
    expect(getEventListeners(signal, 'abort')).toHaveLength(0);
  });

  test('one signal aborts running and waiting jobs alike', async () => {
    const signal = AbortSignal.timeout(50);
    const errors = await Promise.all(
      Array.from({ length: 20 }, () => rejectionOf(derive({ ...ENDLESS, signal }))),
    );
    expect(new Set(errors)).toEqual(new Set([signal.reason]));
    await untilIdle();
  });

  test.each([0, 1])('a callback that throws from fraction %d on fails the job', async (from) => {
    const error = new Error('from the callback');
    function onProgress(fraction) {
      if (fraction >= from) throw error;
    }
    expect(await rejectionOf(derive({ onProgress }))).toBe(error);
    expect(await derive()).toEqual(expected);
  });

  test('a callback may call the library', async () => {
    const inner = [];
    const onProgress = (fraction) => {
      if (inner.length === 0 || fraction === 1)
        inner.push(derive(), argon2idSync('password', SALT, SHARED));
    };
    expect(await derive({ onProgress })).toEqual(expected);
    expect(await Promise.all(inner)).toEqual(Array(4).fill(expected));
  });

  test("progress is reported in the caller's async context", async () => {
    const request = new AsyncLocalStorage();
    for (const user of ['first', 'second']) {
      const seen = new Set();
      await request.run(user, () => derive({ onProgress: () => seen.add(request.getStore()) }));
      expect([...seen]).toEqual([user]);
    }
  });

  test('a stand-in for a signal aborts too', async () => {
    const real = AbortSignal.timeout(20);
    const signal = {
      aborted: false,
      reason: 'stand-in',
      addEventListener: real.addEventListener.bind(real),
      removeEventListener: real.removeEventListener.bind(real),
    };
    expect(await rejectionOf(derive({ ...ENDLESS, signal }))).toBe('stand-in');
  });

  test('an earlier listener cannot hide an abort', async () => {
    const controller = new AbortController();
    controller.signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
    const onProgress = () => controller.abort('enough');
    expect(await rejectionOf(derive({ ...ENDLESS, signal: controller.signal, onProgress }))).toBe(
      'enough',
    );
  });

  test('timers fire while a job runs', async () => {
    const endless = startEndless();
    await endless.begun;
    for (let i = 0; i < 5; i++) await new Promise((resolve) => setTimeout(resolve, 1));
    expect(await runtimeInfo()).toMatchObject({ running: 1 });
    await endless.abort();
  });
});

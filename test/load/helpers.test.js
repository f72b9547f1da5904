import fc from 'fast-check';
import { argon2id, argon2idSync, configure } from 'hashlanes';
import { describe, expect, test } from 'vitest';
import { useProbes } from '../support/probes.js';
import { SALT, SHARED, startEndless, TINY, untilIdle, useFreshPool } from '../support/setups.js';

useFreshPool();

const derive = (options) => argon2id('password', SALT, options);
const poll = (read) => expect.poll(read, { timeout: 20_000 });

describe('lanes', () => {
  test('are filled by all workers, in one memory that is reused', async () => {
    const { scan } = useProbes({ threads: 3 });
    const endless = startEndless();
    await poll(async () => (await scan()).map(({ fills }) => fills > 0)).toEqual([
      true,
      true,
      true,
    ]);
    await endless.abort();
    await untilIdle();
    await derive(SHARED);
    expect((await scan()).map(({ created }) => created).sort()).toEqual([0, 0, 1]);
  });

  test('give their helper up to a new job, and get it back', async () => {
    const { scan } = useProbes({ threads: 2 });
    const helperFills = async () => (await scan())[1]?.fills ?? 0;
    const endless = startEndless();
    await poll(helperFills).toBeGreaterThan(0);
    expect(await derive(TINY)).toEqual(argon2idSync('password', SALT, TINY));
    await poll(helperFills).toBeGreaterThan(await helperFills());
    await endless.abort();
  });
});

test('lanes give the same bytes with any number of threads, beside other jobs and aborts', async () => {
  const job = fc.record({
    memoryKiB: fc.integer({ min: 2048, max: 20_000 }),
    passes: fc.integer({ min: 2, max: 4 }),
    parallelism: fc.integer({ min: 1, max: 12 }),
    abortAfterMs: fc.option(fc.nat(8), { freq: 2, nil: undefined }),
  });
  const round = fc.asyncProperty(
    fc.integer({ min: 2, max: 6 }),
    fc.array(job, { minLength: 1, maxLength: 3 }),
    async (threads, jobs) => {
      configure({ threads });
      const run = async ({ abortAfterMs, ...costs }) => {
        const signal = abortAfterMs === undefined ? undefined : AbortSignal.timeout(abortAfterMs);
        const outcome = await derive({ ...costs, signal }).catch((error) => error);
        if (outcome !== signal?.reason)
          expect(outcome).toEqual(argon2idSync('password', SALT, costs));
      };
      await Promise.all(jobs.map(run));
    },
  );
  await fc.assert(round, { seed: 1, numRuns: 60 });
});

test('a helper pages in the fresh memory of a single lane, and leaves no trace', async () => {
  const { scan } = useProbes({ threads: 2 });
  const costs = { memoryKiB: 32_768, passes: 1, parallelism: 1 };
  const helpers = async () => (await scan()).filter(({ timesHelping }) => timesHelping > 0);
  const endless = startEndless({ ...costs, passes: 2 ** 30 });
  await poll(helpers).toMatchObject([{ timesHelping: 1, fills: 0 }]);
  await endless.abort();
  await untilIdle();

  expect(await derive(costs)).toEqual(argon2idSync('password', SALT, costs));
  expect(await helpers(), 'not for a memory in use').toMatchObject([{ timesHelping: 1 }]);
  const larger = { ...costs, memoryKiB: 2 ** 17 };
  expect(await derive(larger)).toEqual(argon2idSync('password', SALT, larger));
  expect(await helpers()).toMatchObject([{ timesHelping: 2, fills: 0, leftovers: 0 }]);
});

test('the queue has room for jobs that only need helpers to come back', async () => {
  const { scan } = useProbes({ threads: 3, maxQueue: 0 });
  const endless = startEndless();
  await poll(async () => (await scan()).filter(({ fills }) => fills > 0).length).toBe(3);
  const outcomes = await Promise.allSettled([derive(TINY), derive(TINY), derive(TINY)]);
  expect(outcomes.map(({ reason }) => reason?.code)).toEqual([undefined, undefined, 'QUEUE_FULL']);
  await endless.abort();
});

// How the pool shares workers and memory between jobs.
import { once } from 'node:events';
import { argon2id, argon2idSync, configure, runtimeInfo, shutdown, warmUp } from 'hashlanes';
import { describe, expect, test } from 'vitest';
import { useProbes } from '../support/probes.js';
import { SALT, SHARED, startEndless, TINY, useFreshPool } from '../support/setups.js';

useFreshPool();

const derive = (options) => argon2id('password', SALT, options);
const TINY_KEY = argon2idSync('password', SALT, TINY);
const OUTCOMES = ['completed', 'failed', 'aborted', 'refused'];
const poll = (read) => expect.poll(read, { timeout: 20_000 });

test('a job that wants every worker leaves one to a new job', async () => {
  configure({ threads: 2 });
  const endless = startEndless();
  await endless.begun;
  expect(await derive(TINY)).toEqual(TINY_KEY);
  expect(await runtimeInfo()).toMatchObject({ running: 1, queued: 0 });
  await endless.abort();
});

describe('the queue', () => {
  test('never refuses a single job on an idle pool, whatever its workers are doing', async () => {
    for (let round = 0; round < 12; round++) {
      configure({ threads: 3, maxQueue: 10 });
      await derive({ ...SHARED, memoryKiB: 4096 });
      configure({ threads: 1, maxQueue: 0 });
      expect(await derive(TINY)).toEqual(TINY_KEY);
    }
  });

  test('starts jobs in order', async () => {
    configure({ threads: 1 });
    const finished = [];
    await Promise.all(
      [SHARED, TINY, SHARED, TINY].map((costs, i) => derive(costs).then(() => finished.push(i))),
    );
    expect(finished).toEqual([0, 1, 2, 3]);
  });

  test('refuses a job beyond maxQueue, and an aborted job makes room', async () => {
    configure({ threads: 2, maxQueue: 1 });
    const jobs = [startEndless(), startEndless(), startEndless()];
    await expect(derive(TINY)).rejects.toMatchObject({ code: 'QUEUE_FULL' });
    expect(await runtimeInfo()).toMatchObject({ running: 2, queued: 1 });

    await jobs[2].abort();
    expect(await runtimeInfo()).toMatchObject({ running: 2, queued: 0 });
    const accepted = derive(TINY);
    await Promise.all([jobs[0].abort(), jobs[1].abort()]);
    expect(await accepted).toEqual(TINY_KEY);
  });
});

describe('the memory budget', () => {
  test('holds back the jobs that would exceed it, and those behind them', async () => {
    configure({ threads: 4, memoryBudgetKiB: 20_000 });
    const jobs = [8192, 8192, 8192, 64].map((memoryKiB) => startEndless({ memoryKiB }));
    expect(await runtimeInfo()).toMatchObject({ running: 2, queued: 2 });
    await jobs[0].abort();
    await poll(runtimeInfo).toMatchObject({ running: 3, queued: 0 });
    await Promise.all(jobs.slice(1).map((job) => job.abort()));
  });

  test('lets a larger job run alone', async () => {
    configure({ memoryBudgetKiB: 1000 });
    const [large, small] = [startEndless(), derive(TINY)];
    await large.begun;
    expect(await runtimeInfo()).toMatchObject({ running: 1, queued: 1 });
    await large.abort();
    expect(await small).toEqual(TINY_KEY);
  });

  test('ends a worker that keeps more than the next job may have', async () => {
    const { workers, alive } = useProbes({ memoryBudgetKiB: 1000 });
    const large = { ...SHARED, parallelism: 1 };
    await derive(large);
    await derive(large);
    expect(workers).toHaveLength(1);
    await derive(TINY);
    await poll(alive).toEqual([workers[1]]);
  });
});

test('the totals and onJob tell of every job', async () => {
  const reports = [];
  function onJob(report) {
    reports.push(report);
    throw new Error('a fault in the metrics');
  }
  configure({ threads: 1, maxQueue: 1, onJob });
  const before = await runtimeInfo();
  const endless = startEndless();
  const waiting = derive(TINY);
  await expect(derive(TINY)).rejects.toMatchObject({ code: 'QUEUE_FULL' });
  await endless.begun;
  const during = await runtimeInfo();
  expect(during).toMatchObject({ running: 1, queued: 1, memoryKiB: 8192 });
  expect(during.oldestWaitMs).toBeGreaterThan(0);
  await endless.abort();
  expect(await waiting).toEqual(TINY_KEY);
  await expect(derive({ ...TINY, onProgress: () => JSON.parse('') })).rejects.toThrow(SyntaxError);

  const after = await runtimeInfo();
  expect(OUTCOMES.map((name) => after[name] - before[name])).toEqual([1, 1, 1, 1]);
  expect(reports.map(({ call, outcome }) => `${call} ${outcome}`)).toEqual(
    ['refused', 'aborted', 'completed', 'failed'].map((outcome) => `argon2id ${outcome}`),
  );
  expect(reports[1].runMs).toBeGreaterThan(0);
  expect(reports[2].waitMs).toBeGreaterThanOrEqual(during.oldestWaitMs);
});

describe('workers', () => {
  test('start after the calls that need them have returned', async () => {
    const { workers } = useProbes({ threads: 2 });
    const jobs = [derive(TINY), derive(TINY)];
    expect(workers).toHaveLength(0);
    await Promise.all(jobs);
    expect(workers).toHaveLength(2);
  });

  test('are not started for a job that is aborted and shut down first', async () => {
    const { workers } = useProbes({ threads: 2 });
    await startEndless({ parallelism: 1 }).abort();
    await shutdown();
    await new Promise(setImmediate);
    expect(workers).toHaveLength(0);
  });

  test('switch between builds, in the one memory that they have', async () => {
    const { scan } = useProbes({ threads: 1 });
    const expected = argon2idSync('password', SALT, TINY);
    for (const simd of [true, true, false, true, false]) {
      configure({ simd });
      expect(await derive(TINY)).toEqual(expected);
    }
    expect(await scan()).toMatchObject([{ created: 1 }]);
  });

  test('end after idleTimeoutMs, also when it is set afterwards', async () => {
    const { workers } = useProbes({ idleTimeoutMs: Infinity });
    await derive(TINY);
    configure({ idleTimeoutMs: 1 });
    await once(workers[0], 'exit');
    expect(await derive(TINY)).toEqual(TINY_KEY);
  });

  test('end on shutdown, once the accepted jobs have finished, and start again later', async () => {
    const { workers, alive } = useProbes({ threads: 2 });
    let finished = 0;
    for (let i = 0; i < 5; i++) derive(SHARED).then(() => finished++);
    await shutdown();
    expect([finished, workers.length, alive().length]).toEqual([5, 2, 0]);
    expect(await derive(TINY)).toEqual(TINY_KEY);
  });

  test('do not hold up a shutdown with a job that came after it', async () => {
    await derive(TINY);
    const [ending, endless] = [shutdown(), startEndless()];
    await ending;
    await endless.abort();
  });

  test('serve a job that arrives during a shutdown', async () => {
    const outcomes = await Promise.all([derive(SHARED), shutdown(), derive(SHARED), shutdown()]);
    expect(outcomes[2]).toEqual(outcomes[0]);
  });

  test('finish their jobs when threads is set to 0, and then end', async () => {
    const { alive } = useProbes({ threads: 2 });
    const jobs = [SHARED, SHARED, SHARED].map(derive);
    configure({ threads: 0 });
    expect(await Promise.all(jobs)).toEqual(Array(3).fill(argon2idSync('password', SALT, SHARED)));
    await poll(alive).toEqual([]);
  });

  test('are started by warmUp, with a memory that the next call reuses', async () => {
    const { scan } = useProbes({ threads: 2 });
    await Promise.all([warmUp(SHARED), warmUp(SHARED)]);
    const memories = async () => (await scan()).map(({ created }) => created).sort();
    expect(await memories()).toEqual([0, 1]);
    await derive(SHARED);
    expect(await memories()).toEqual([0, 1]);
  });
});

test.each([
  [{ threads: -1 }, 'configure: threads must be at least 0, got -1'],
  [{ memoryBudgetKiB: 0.5 }, 'configure: memoryBudgetKiB must be a whole number, got 0.5'],
  [{ maxQueue: '1' }, 'configure: maxQueue must be a number, got string'],
  [{ simd: 0 }, 'configure: simd must be a boolean, got number'],
  [{ createWorker: 'worker.js' }, 'configure: createWorker must be a function, got string'],
  [{ workers: 1 }, 'configure: unknown option workers'],
])('configure refuses %o, and changes nothing', async (options, message) => {
  expect(() => configure({ threads: 0, simd: false, ...options })).toThrow(message);
  expect(await runtimeInfo()).toEqual({
    mode: 'threads',
    threads: 2,
    simd: true,
    running: 0,
    queued: 0,
    oldestWaitMs: 0,
    memoryKiB: 0,
    ...Object.fromEntries(OUTCOMES.map((name) => [name, expect.any(Number)])),
  });
});

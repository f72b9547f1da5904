// Whatever goes wrong, the promise settles, no result is wrong, and the next job works.
import { Worker } from 'node:worker_threads';
import { argon2id, argon2idSync, configure, HashlanesError, runtimeInfo } from 'hashlanes';
import { expect, onTestFinished, test, vi } from 'vitest';
import { probes } from '../support/probes.js';
import { rejectionOf, SALT, SHARED, startEndless, useFreshPool } from '../support/setups.js';
import { watchWasm } from '../support/watch-wasm.cjs';

useFreshPool();

const expected = argon2idSync('password', SALT, SHARED);
const derive = (options) => argon2id('password', SALT, { ...SHARED, ...options });
const running = (source) => () => new Worker(source, { eval: true });

test.each([
  [
    'cannot be created',
    () => {
      throw new Error('no workers today');
    },
    'no workers today',
  ],
  ['is no worker', () => undefined, 'did not return a Worker'],
  ['throws on loading', running('throw new Error("bad script")'), 'bad script'],
  ['exits', running(''), 'exited with code 0'],
  ['never answers', running('setInterval(() => {}, 1000)'), 'did not start within'],
  [
    'is from another release',
    running('require("worker_threads").parentPort.postMessage({ type: "ready", hashlanes: 0 })'),
    'another release',
  ],
  [
    'cannot be sent a job',
    () => Object.assign(probes().createWorker(), { postMessage: () => structuredClone(() => {}) }),
    'could not be cloned',
  ],
])('jobs run inline if a worker %s', async (_, createWorker, why) => {
  configure({ createWorker });
  const finished = [];
  await Promise.all([0, 1, 2].map((i) => derive().then((key) => finished.push([i, key]))));
  expect(finished).toEqual([0, 1, 2].map((i) => [i, expected]));
  expect(await runtimeInfo()).toMatchObject({
    mode: 'inline',
    threads: 0,
    reason: expect.stringContaining(why),
  });

  configure({ createWorker: null });
  expect(await runtimeInfo()).toMatchObject({ mode: 'threads' });
});

test('jobs do not wait for a second worker that never starts', async () => {
  const { createWorker, workers } = probes();
  let stuck;
  configure({
    createWorker() {
      if (workers.length === 0) return createWorker();
      stuck = running('setInterval(() => {}, 1000)')();
      return stuck;
    },
  });
  expect(await derive()).toEqual(expected);
  expect(await Promise.all([derive(), derive()])).toEqual([expected, expected]);
  expect(stuck.threadId, 'it has not been given up on yet').not.toBe(-1);
  expect(await runtimeInfo()).toMatchObject({ mode: 'threads' });
});

test('an abort rejects even if the worker does not answer', async () => {
  const source = `
    const { parentPort } = require('worker_threads');
    parentPort.on('message', ({ type }) => type === 'stop' && Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2000));
    require('./dist/worker/node.cjs');`;
  configure({ threads: 1, createWorker: running(source) });
  const endless = startEndless();
  await endless.begun;
  await endless.abort();
  expect(await runtimeInfo()).toMatchObject({ running: 1 });
});

test("a worker's own messages are ignored", async () => {
  const source = `
    const { parentPort } = require('worker_threads');
    for (const type of ['ready', 'done']) parentPort.postMessage({ type });
    parentPort.postMessage(null);
    require('./dist/worker/node.cjs');`;
  configure({ createWorker: running(source) });
  expect(await derive()).toEqual(expected);
  expect(await runtimeInfo()).toMatchObject({ mode: 'threads' });
});

test.each([
  { role: 'owner', midJob: 'exit' },
  { role: 'owner', midJob: 'trap' },
  { role: 'helper', midJob: 'exit' },
  { role: 'helper', midJob: 'trap' },
])('a job fails with WORKER_FAILED on an $midJob of its $role', async ({ ...faults }) => {
  const { createWorker, alive } = probes(faults);
  configure({ createWorker });
  const error = await startEndless().outcome;
  expect(error).toBeInstanceOf(HashlanesError);
  expect(error.code).toBe('WORKER_FAILED');
  expect(error.message).toMatch(/^argon2id: .*(code 7|injected trap)/);
  await expect.poll(alive, { timeout: 20_000 }).toEqual([]);

  faults.midJob = undefined;
  expect(await derive()).toEqual(expected);
  expect(await runtimeInfo()).toMatchObject({ mode: 'threads', running: 0 });
});

test('a worker that dies while idle is replaced', async () => {
  const { createWorker, workers } = probes();
  configure({ createWorker });
  await derive();
  await workers[0].terminate();
  expect(await derive()).toEqual(expected);
});

test.each([
  ['large maximum', { mode: 'threads' }],
  ['shared', { mode: 'worker', reason: 'the engine refused a shared memory' }],
])('jobs still run if a memory is refused for: %s', async (refuse, info) => {
  configure({ createWorker: probes({ refuse }).createWorker });
  await derive({ memoryKiB: 4096 });
  expect(await derive()).toEqual(expected);
  expect(await runtimeInfo()).toMatchObject(info);
});

test('jobs run on one worker each if a memory cannot be posted to a helper', async () => {
  configure({ createWorker: probes({ cannotPostMemory: true }).createWorker });
  const endless = startEndless();
  await expect.poll(runtimeInfo, { timeout: 20_000 }).toMatchObject({
    mode: 'worker',
    reason: expect.stringContaining('cannot be posted'),
  });
  expect(await derive()).toEqual(expected);
  await endless.abort();
  expect(await derive()).toEqual(expected);
});

test('and so they do if no module can be posted to a worker', async () => {
  function createWorker() {
    const worker = probes().createWorker();
    const post = worker.postMessage.bind(worker);
    worker.postMessage = (message, transfer) =>
      message.builds?.[0].modules?.plain instanceof WebAssembly.Module
        ? structuredClone(() => {})
        : post(message, transfer);
    return worker;
  }
  configure({ createWorker });
  for (let i = 0; i < 2; i++)
    expect(await Promise.all([derive(), derive()])).toEqual([expected, expected]);
  expect(await runtimeInfo()).toMatchObject({
    mode: 'worker',
    reason: expect.stringContaining('cannot be posted'),
  });
});

test.each([
  [65_536, 65_536],
  [1000, SHARED.memoryKiB],
])(
  'with a budget of %i KiB, a memory reserves address space for %i',
  async (memoryBudgetKiB, kib) => {
    const { createWorker, scan } = probes();
    configure({ createWorker, memoryBudgetKiB });
    expect(await derive()).toEqual(expected);
    // 528 KiB come before the matrix, and a page has 64.
    expect(Math.max(...(await scan()).map(({ maxPages }) => maxPages))).toBe(
      Math.ceil((kib + 528) / 64),
    );
  },
);

test('a job fails with OUT_OF_MEMORY if a worker gets no memory', async () => {
  configure({ createWorker: probes({ refuse: 'all' }).createWorker });
  expect(await rejectionOf(derive())).toMatchObject({
    name: 'HashlanesError',
    code: 'OUT_OF_MEMORY',
  });
  configure({ createWorker: null });
  expect(await derive()).toEqual(expected);
});

test('so does an inline job', async () => {
  configure({ threads: 0 });
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = () => {
    throw new RangeError('refused by the test');
  };
  const watcher = watchWasm({ refuse: ({ initial }) => initial > 1000 });
  onTestFinished(() => {
    watcher.restore();
    WebAssembly.Memory.prototype.grow = grow;
  });
  expect(await rejectionOf(derive({ memoryKiB: 2 ** 18 }))).toMatchObject({
    code: 'OUT_OF_MEMORY',
  });
  expect(await derive()).toEqual(expected);
});

test('an inline job that is aborted before it begins asks for no memory', async () => {
  configure({ threads: 0 });
  const grow = vi.spyOn(WebAssembly.Memory.prototype, 'grow');
  const watcher = watchWasm();
  onTestFinished(() => {
    watcher.restore();
    grow.mockRestore();
  });
  await startEndless({ memoryKiB: 2 ** 20 }).abort();
  expect([watcher.scan().created, grow.mock.calls.length]).toEqual([0, 0]);
});

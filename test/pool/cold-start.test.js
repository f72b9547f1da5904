// Where a job runs while no worker is ready.
import { Worker } from 'node:worker_threads';
import { argon2id, argon2idSync, presets, shutdown, warmUp } from 'hashlanes';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { readyAWorker } from '../../dist/node/testing.js';
import { runModule } from '../support/node.js';
import { rejectionOf, SALT, TINY, useFreshPool } from '../support/setups.js';

useFreshPool();

let jobsSent;
beforeEach(() => {
  const post = vi.spyOn(Worker.prototype, 'postMessage');
  onTestFinished(() => post.mockRestore());
  jobsSent = () => post.mock.calls.filter(([{ type }]) => type === 'run').length;
});

const derive = (options) => argon2id('password', SALT, options);

test("a lone job at OWASP's costs runs here in slices, and later ones on a worker", async () => {
  let turns = 0;
  const counting = setInterval(() => turns++, 1);
  const key = await derive(presets.owasp).finally(() => clearInterval(counting));
  expect(key).toEqual(argon2idSync('password', SALT, presets.owasp));
  expect([jobsSent(), turns > 1]).toEqual([0, true]);
  await expect.poll(() => derive(TINY).then(jobsSent), { timeout: 20_000 }).toBeGreaterThan(0);
});

test.each([
  ['a burst', () => Promise.all([TINY, TINY, TINY].map((costs) => derive(costs))), 3],
  ['a longer job', () => derive({ ...presets.owasp, passes: 3 }), 1],
  ['warmUp', () => warmUp(TINY), 1],
  ['a job once a worker is ready', () => readyAWorker().then(() => derive(TINY)), 1],
])('%s goes to the workers', async (_, act, count) => {
  await act();
  expect(jobsSent()).toBe(count);
});

test('such a job can be aborted', async () => {
  const controller = new AbortController();
  const options = {
    ...presets.owasp,
    signal: controller.signal,
    onProgress: () => controller.abort('enough'),
  };
  expect(await rejectionOf(derive(options))).toBe('enough');
});

test('no worker starts after shutdown', async () => {
  const on = vi.spyOn(Worker.prototype, 'on');
  onTestFinished(() => on.mockRestore());
  await Promise.all([derive(TINY), shutdown()]);
  await new Promise((resolve) => setTimeout(resolve, 50));
  expect(on).not.toHaveBeenCalled();
});

test('a first login loads neither threads nor zlib', async () => {
  const source = `
    const before = process.moduleLoadList.length;
    await h.argon2id('password', 'somesalt', h.presets.owasp);
    console.log(process.moduleLoadList.slice(before).filter((name) => /zlib|worker_threads/.test(name)).length);`;
  expect(await runModule(source)).toBe('0');
});

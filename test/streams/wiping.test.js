import { Worker } from 'node:worker_threads';
import {
  configure,
  hashParts,
  hashStream,
  hashTransform,
  kt128,
  shutdown,
  whirlpool,
} from 'hashlanes';
import { expect, onTestFinished, test, vi } from 'vitest';
import { watchBuffers } from '../support/buffers.js';
import { pattern } from '../support/bytes.js';

test('hashStream wipes its state and its batch when the source fails', async () => {
  configure({ threads: 2 });
  const dirtyBuffers = watchBuffers();
  function* source() {
    yield pattern(9 * 2 ** 20);
    expect(dirtyBuffers()).toBe(2);
    throw new Error('broken');
  }
  await expect(hashStream(kt128, source())).rejects.toThrow('broken');
  expect(dirtyBuffers()).toBe(0);
});

test('hashStream wipes the batches that came back from the workers', async () => {
  configure({ threads: 2 });
  const batches = [];
  const { emit } = Worker.prototype;
  vi.spyOn(Worker.prototype, 'emit').mockImplementation(function (event, report) {
    for (const { buffer } of report?.outputs ?? []) batches.push(buffer);
    return emit.call(this, event, report);
  });
  onTestFinished(() => vi.restoreAllMocks());
  await hashStream(kt128, pattern(25 * 2 ** 20));
  const kept = batches.filter(({ byteLength }) => byteLength > 0); // The others went out again.
  expect(kept.length).toBeGreaterThan(0);
  expect(kept.filter((buffer) => new Uint8Array(buffer).some(Boolean))).toHaveLength(0);
});

test.each([30, 41, 55])('an abort after %i MiB wipes the batches that were waiting', async (at) => {
  configure({ threads: 2 });
  const chunk = pattern(2 ** 20);
  const dirtyBuffers = watchBuffers();
  const controller = new AbortController();
  function* source() {
    for (let i = 0; i < at; i++) yield chunk;
    controller.abort('enough');
  }
  const parts = hashParts(whirlpool, source(), { partSize: 2 ** 30, signal: controller.signal });
  await expect(parts.next()).rejects.toBe('enough');
  await shutdown();
  expect(dirtyBuffers()).toBe(0);
});

test('hashTransform hashes nothing more once its own onProgress has aborted it', async () => {
  const [dirtyBuffers, controller] = [watchBuffers(), new AbortController()];
  const tap = hashTransform(whirlpool, {
    signal: controller.signal,
    onProgress: () => controller.abort('enough'),
  });
  await expect(
    new Blob([pattern(20_037)]).stream().pipeThrough(tap).pipeTo(new WritableStream()),
  ).rejects.toBe('enough');
  expect(dirtyBuffers()).toBe(0);
});

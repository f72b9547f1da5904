// SHA-1 and SHA-2 by the platform's own hashes. Expected digests come from @noble/hashes.
import crypto, { randomBytes } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { hmac as nobleHmac } from '@noble/hashes/hmac.js';
import { md5, sha1 } from '@noble/hashes/legacy.js';
import * as sha2 from '@noble/hashes/sha2.js';
import * as h from 'hashlanes';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { watchBuffers } from '../support/buffers.js';
import { scratchFile } from '../support/files.js';
import { enter, MODES, rejectionOf, useFreshPool } from '../support/setups.js';

useFreshPool();

const NOBLE = { ...sha2, sha1, md5 };
const NAMES = ['sha1', 'sha224', 'sha256', 'sha384', 'sha512', 'sha512_256'];
const MiB = 2 ** 20;

/** Too long for one job, so it is hashed on the calling thread. */
const LONG = new Uint8Array(randomBytes(17 * MiB + 5));
const SHORT = LONG.subarray(0, 5000);

/** Counts the platform's hashes that this thread starts. */
function watchPlatform() {
  const create = vi.spyOn(crypto, 'createHash');
  onTestFinished(() => create.mockRestore());
  return create;
}

test.each(NAMES)(
  '%s takes the platform for long input, and its kernel for a hasher',
  async (name) => {
    const [hash, expected, create] = [h[name], NOBLE[name](SHORT), watchPlatform()];
    expect(hash.create().update(SHORT).digest()).toEqual(expected);
    expect(await h.hashStream(hash.create(), SHORT)).toEqual(expected);
    expect(hash(SHORT.subarray(0, 4095))).toEqual(NOBLE[name](SHORT.subarray(0, 4095)));
    expect(create).not.toHaveBeenCalled();

    expect(hash(SHORT)).toStrictEqual(expected);
    expect(hash(SHORT).buffer.byteLength).toBe(hash.outputLength);
    expect(await h.hashStream(hash, [SHORT])).toStrictEqual(expected);
    expect(h.hmac(hash, 'key', SHORT)).toEqual(nobleHmac(NOBLE[name], Buffer.from('key'), SHORT));
    expect(create).toHaveBeenCalledTimes(4);
  },
);

test('a hash that the platform refuses runs in its kernel', async () => {
  watchPlatform().mockImplementation(() => {
    throw new Error('disabled for FIPS');
  });
  expect(h.sha1(SHORT)).toEqual(sha1(SHORT));
  expect(await h.hashFile(h.sha1, scratchFile(LONG))).toEqual(sha1(LONG));
});

describe.each(MODES)('$mode', (setup) => {
  test.each([3 * MiB + 1, LONG.length])('%i bytes, beside kernels and hashers', async (length) => {
    await enter(setup);
    const bytes = LONG.subarray(0, length);
    const path = scratchFile(bytes);
    const expected = ['sha256', 'md5', 'sha1', 'sha256'].map((name) => NOBLE[name](bytes));
    for (const count of [1, 4]) {
      const reports = [];
      const hashes = [h.sha256, h.md5, h.sha1, h.sha256.create()].slice(0, count);
      const digests = await h.hashFile(hashes, path, {
        onProgress: (...report) => reports.push(report),
      });
      expect(digests).toStrictEqual(expected.slice(0, count));
      expect([reports[0][0] < 1, reports.at(-1)]).toEqual([true, [1, length]]);
    }
  });

  test.each([5000, 2 * MiB, 17 * MiB])('parts of %i bytes', async (partSize) => {
    await enter(setup);
    const bytes = LONG.subarray(0, 3.5 * partSize);
    let offset = 0;
    for await (const { digests } of h.hashParts([h.sha256, h.md5], scratchFile(bytes), {
      partSize,
    })) {
      const part = bytes.subarray(offset, offset + partSize);
      expect(digests).toEqual([sha2.sha256(part), md5(part)]);
      offset += part.length;
    }
    expect(offset).toBe(bytes.length);
  });
});

test("any number of long files at once take the platform's hash", async () => {
  const [path, create] = [scratchFile(LONG), watchPlatform()];
  const digests = await Promise.all(Array.from({ length: 6 }, () => h.hashFile(h.sha256, path)));
  expect(digests).toEqual(Array(6).fill(sha2.sha256(LONG)));
  expect(create).toHaveBeenCalledTimes(6);
});

test('a long file that changes meanwhile is FILE_CHANGED', async () => {
  const path = scratchFile(LONG);
  const onProgress = (fraction) => fraction < 1 && appendFileSync(path, 'more');
  expect(await rejectionOf(h.hashFile(h.sha256, path, { onProgress }))).toMatchObject({
    code: 'FILE_CHANGED',
  });
});

test("an abort wipes what was read, and ends the platform's hash", async () => {
  const [path, create, controller] = [scratchFile(LONG), watchPlatform(), new AbortController()];
  const dirtyBuffers = watchBuffers();
  function onProgress() {
    expect(dirtyBuffers()).toBeGreaterThan(0);
    controller.abort('enough');
  }
  await expect(h.hashFile(h.sha256, path, { signal: controller.signal, onProgress })).rejects.toBe(
    'enough',
  );
  await expect.poll(dirtyBuffers).toBe(0);
  expect(() => create.mock.results[0].value.digest()).toThrow('Digest already called');
});

import crypto from 'node:crypto';
import fc from 'fast-check';
import * as hashlanes from 'hashlanes';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { watchBuffers } from '../support/buffers.js';
import { decode, hex, pattern } from '../support/bytes.js';
import { HMAC_HASHES, NODE_HASHES } from '../support/hmac-hashes.js';
import { runModule } from '../support/node.js';
import { bytes, upTo } from '../support/oracles.js';
import { probes } from '../support/probes.js';
import {
  EVERY_BUILD_AND_MODE,
  enter,
  MODES,
  rejectionOf,
  SALT,
  startEndless,
  untilIdle,
  useFreshPool,
} from '../support/setups.js';
import { describeWithVectors, loadVectors } from '../support/vectors.js';

const { configure, pbkdf2, pbkdf2Sync, runtimeInfo, sha256, sha3_256 } = hashlanes;

useFreshPool();

/** The platform's PBKDF2 reports no progress, so asking for it chooses the kernel. */
const IN_KERNEL = { onProgress() {} };
const ENDLESS = { iterations: 2 ** 32 - 1 };

describeWithVectors('PBKDF2', () => {
  test('gives every cheap vector, by the platform and by the kernel', async () => {
    for (const { input, options, output } of loadVectors('pbkdf2')) {
      const { hash, salt, ...costs } = options;
      if (costs.iterations > 5000) continue;
      const args = [hashlanes[hash], decode(input), decode(salt)];
      expect(hex(await pbkdf2(...args, costs)), output).toBe(output);
      expect(hex(pbkdf2Sync(...args, { ...costs, ...IN_KERNEL })), output).toBe(output);
    }
  });
});

test.each(EVERY_BUILD_AND_MODE)('agrees with node:crypto: $build, $mode', async (setup) => {
  await enter(setup);
  const costs = fc.record({ iterations: upTo(5), outputLength: upTo(200) });
  for (const { hash, nodeName } of NODE_HASHES) {
    const nearBlock = bytes(hash.blockLength - 1, hash.blockLength + 1);
    const input = fc.oneof(bytes(0, 0), nearBlock, bytes(0, 300));
    const agrees = fc.asyncProperty(input, input, costs, async (password, salt, options) => {
      const { iterations, outputLength } = options;
      const expected = hex(crypto.pbkdf2Sync(password, salt, iterations, outputLength, nodeName));
      for (const derive of [pbkdf2, pbkdf2Sync])
        for (const path of [{}, IN_KERNEL])
          expect(hex(await derive(hash, password, salt, { ...options, ...path }))).toBe(expected);
    });
    await fc.assert(agrees, { seed: hash.outputLength + setup.threads, numRuns: 4 });
  }
});

/** RFC 8018 section 5.2, on `hmac`, which has tests of its own. */
function model(hash, password, salt, { iterations, outputLength }) {
  const blocks = [];
  for (let index = 1; blocks.length * hash.outputLength < outputLength; index++) {
    let u = Buffer.concat([salt, Uint8Array.of(0, 0, 0, index)]);
    let sum = new Uint8Array(hash.outputLength);
    for (let i = 0; i < iterations; i++) {
      u = hashlanes.hmac(hash, password, u);
      sum = u.map((byte, at) => byte ^ sum[at]);
    }
    blocks.push(sum);
  }
  return hex(Buffer.concat(blocks, outputLength));
}

test.each(HMAC_HASHES)('works with $name', async ({ hash, stride }) => {
  configure({ threads: 0 });
  const options = { iterations: 3, outputLength: hash.outputLength + 1 };
  for (const length of [0, hash.blockLength, hash.blockLength + 1, 2 * stride + 1]) {
    const [password, salt] = [pattern(length), pattern(length + 1).reverse()];
    expect(hex(await pbkdf2(hash, password, salt, { ...options, ...IN_KERNEL })), `${length}`).toBe(
      model(hash, password, salt, options),
    );
  }
});

test('takes inputs longer than the window, and gives the length of the hash by default', async () => {
  const [password, salt] = [pattern(300_001), pattern(200_003)];
  expect(hex(await pbkdf2(sha3_256, password, salt, { iterations: 2 }))).toBe(
    hex(crypto.pbkdf2Sync(password, salt, 2, 32, 'sha3-256')),
  );
});

test('SHA-2 goes to the platform, and to the kernel if that refuses', async () => {
  configure({ threads: 0 });
  const deriveBits = vi.spyOn(crypto.subtle, 'deriveBits');
  onTestFinished(() => deriveBits.mockRestore());
  const derive = async (path) => hex(await pbkdf2(sha256, 'pw', SALT, { iterations: 2, ...path }));
  const expected = hex(crypto.pbkdf2Sync('pw', SALT, 2, 32, 'sha256'));
  expect([await derive(IN_KERNEL), deriveBits.mock.calls.length]).toEqual([expected, 0]);
  expect([await derive(), deriveBits.mock.calls.length]).toEqual([expected, 1]);
  deriveBits.mockRejectedValue(new Error('not supported'));
  expect([await derive(), deriveBits.mock.calls.length]).toEqual([expected, 2]);
});

/** Runs in the kernel until its first progress and `meanwhile` are over, and then aborts. */
async function abortMidway(meanwhile) {
  const controller = new AbortController();
  let outcome;
  await new Promise((onProgress) => {
    const options = { ...ENDLESS, signal: controller.signal, onProgress };
    outcome = rejectionOf(pbkdf2(sha256, 'a password to look for', SALT, options));
  });
  await Promise.resolve(meanwhile?.()).finally(() => controller.abort('enough'));
  expect(await outcome).toBe('enough');
  await untilIdle();
}

describe.each(MODES)('as a job: $mode', (setup) => {
  test('it reports progress, and stops on an abort', async () => {
    await enter(setup);
    await abortMidway();
    const fractions = [];
    const onProgress = (fraction) => fractions.push(fraction);
    await pbkdf2(sha256, 'pw', SALT, { iterations: 300, outputLength: 64, onProgress });
    expect(fractions.length).toBeGreaterThan(1);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
  });

  test('the queue counts it, also where the platform does the work', async () => {
    const reports = [];
    await enter(setup, {
      maxQueue: 1,
      onJob: ({ call, outcome }) => reports.push([call, outcome]),
    });
    const derive = () => pbkdf2(sha256, 'pw', SALT, { iterations: 1 }).catch(({ code }) => code);
    const results = await Promise.all(Array.from({ length: 8 }, derive));
    const outcomes = results.map((result) => (result === 'QUEUE_FULL' ? 'refused' : 'completed'));
    expect(new Set(outcomes).size).toBe(2);
    expect(reports.sort()).toEqual(outcomes.sort().map((outcome) => ['pbkdf2', outcome]));
  });
});

test('it waits its turn behind Argon2', async () => {
  configure({ threads: 1 });
  const endless = startEndless();
  await endless.begun;
  const key = pbkdf2(sha256, 'pw', SALT, { iterations: 1 });
  expect(await runtimeInfo()).toMatchObject({ running: 1, queued: 1 });
  await endless.abort();
  expect(hex(await key)).toBe(hex(crypto.pbkdf2Sync('pw', SALT, 1, 32, 'sha256')));
});

test("an abort rejects while the platform's PBKDF2 is still at work", async () => {
  configure({ threads: 0 });
  const controller = new AbortController();
  let finish;
  const deriveBits = vi.spyOn(crypto.subtle, 'deriveBits').mockImplementation(() => {
    controller.abort('enough');
    return new Promise((resolve) => {
      finish = resolve;
    });
  });
  onTestFinished(() => deriveBits.mockRestore());
  const options = { iterations: 1, signal: controller.signal };
  expect(await rejectionOf(pbkdf2(sha256, 'pw', SALT, options))).toBe('enough');
  finish(new ArrayBuffer(32));
  await untilIdle();
});

test("a worker's memories and inputs are wiped, after success and after an abort", async () => {
  const { createWorker, scan } = probes();
  configure({ threads: 1, createWorker });
  for (const path of [{}, IN_KERNEL])
    await pbkdf2(sha256, pattern(99), SALT, { iterations: 3, ...path });
  expect(await scan()).toMatchObject([{ leftovers: 0, inputs: 4, unwipedInputs: 0 }]);
  await abortMidway(async () => expect((await scan())[0].leftovers).toBeGreaterThan(0));
  expect(await scan()).toMatchObject([{ leftovers: 0, inputs: 6, unwipedInputs: 0 }]);
});

test('the key is the only buffer that is left unwiped', () => {
  const password = pattern(200);
  const dirtyBuffers = watchBuffers();
  const key = pbkdf2Sync(sha3_256, password, password, { iterations: 3, outputLength: 100 });
  const withKey = dirtyBuffers();
  key.fill(0);
  expect([withKey, dirtyBuffers()]).toEqual([1, 0]);
});

test.each([
  [['sha256', 'pw', SALT, { iterations: 1 }], TypeError, 'hash'],
  [[hashlanes.crc32, 'pw', SALT, { iterations: 1 }], TypeError, 'crc32'],
  [[sha256, 'pw', SALT], TypeError, 'iterations must be a number'],
  [[sha256, 'pw', SALT, 1000], TypeError, 'options must be an object'],
  [[sha256, 'pw', SALT, { iterations: 0 }], RangeError, 'iterations must be at least 1'],
  [[sha256, 'pw', SALT, { iterations: 1, outputLength: 0 }], RangeError, 'outputLength must be'],
  [[sha256, 'pw', SALT, { iterations: 1, dkLen: 16 }], TypeError, 'use outputLength'],
  [[sha256, 'pw', undefined, { iterations: 1 }], TypeError, 'salt must be'],
])('refuses bad arguments: case %#', async (args, type, why) => {
  expect(() => pbkdf2Sync(...args)).toThrow(type);
  await expect(pbkdf2(...args)).rejects.toThrow(new RegExp(`^pbkdf2: .*${why}`));
});

test("a key of the wrong length from the platform's PBKDF2 is not used", async () => {
  // Web Crypto gives one from 512 MiB on, where its length in bits wraps around.
  const source = `
    import { pbkdf2Sync } from 'node:crypto';
    crypto.subtle.deriveBits = async () => new ArrayBuffer(32);
    h.configure({ threads: 0 });
    const key = await h.pbkdf2(h.sha512, 'p', 's', { iterations: 1, outputLength: 100 });
    console.log(pbkdf2Sync('p', 's', 1, 100, 'sha512').equals(key));`;
  expect(await runModule(source)).toBe('true');
});

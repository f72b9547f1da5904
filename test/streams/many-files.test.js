// `hashFiles`. Expected digests come from node:crypto and @noble/hashes.
import { execFile, execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs, { readFileSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { blake2b } from '@noble/hashes/blake2.js';
import { blake3 } from '@noble/hashes/blake3.js';
import { kt128 } from '@noble/hashes/sha3-addons.js';
import * as h from 'hashlanes';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { hex, pattern } from '../support/bytes.js';
import { scratchFile, scratchFolder } from '../support/files.js';
import { runModule } from '../support/node.js';
import { enter, MODES, startEndless, TINY, useFreshPool } from '../support/setups.js';

useFreshPool();

const BYTES = pattern(17 * 2 ** 20);
const byNode = (name) => (bytes) => createHash(name).update(bytes).digest();
const sha256Of = (path) => hex(byNode('sha256')(readFileSync(path)));

function filesOf(lengths) {
  const folder = scratchFolder();
  return lengths.map((length, i) => {
    writeFileSync(join(folder, `${i}`), BYTES.subarray(i, i + length));
    return join(folder, `${i}`);
  });
}
const smallFiles = (count) => filesOf(Array.from({ length: count }, (_, i) => (i * 37) % 9000));

async function all(results) {
  const list = [];
  for await (const result of results) list.push(result);
  return list;
}

/** One either side of a worker's room, and of the most that a kernel's batch takes. */
const EDGES = [0, 1, 2 ** 16 - 1, 2 ** 16, 2 ** 16 + 1, 2 ** 20, 2 ** 20 + 1];
const key = pattern(32);

describe.each(MODES)('$mode', (setup) => {
  test.each([
    ["the platform's hash", h.sha256, {}, [byNode('sha256')]],
    [
      'a keyed tree',
      h.blake3,
      { key, outputLength: 70 },
      [(bytes) => blake3(bytes, { key, dkLen: 70 })],
    ],
    ['a key that is a prefix', h.blake2b, { key }, [(bytes) => blake2b(bytes, { key })]],
    [
      'an option at the end',
      h.kt128,
      { customization: key },
      [(bytes) => kt128(bytes, { personalization: key, dkLen: 32 })],
    ],
    [
      'kernels beside the platform',
      [h.md5, h.sha1, h.sha3_256],
      {},
      ['md5', 'sha1', 'sha3-256'].map(byNode),
    ],
    ['more kernels than a job holds', Array(4).fill(h.md5), {}, Array(4).fill(byNode('md5'))],
  ])('gives each file its digests, in order: %s', async (_, hashes, options, oracles) => {
    await enter(setup);
    const paths = [...smallFiles(150), ...filesOf(EDGES)];
    const results = await all(h.hashFiles(hashes, paths, options));
    expect(results.map(({ file, digests }) => [file, [digests].flat().map(hex)])).toEqual(
      paths.map((path) => [path, oracles.map((oracle) => hex(oracle(readFileSync(path))))]),
    );
    expect(Array.isArray(results[0].digests)).toBe(Array.isArray(hashes));
  });

  test('takes whatever hashFile takes, and gives the error that it would', async () => {
    await enter(setup);
    const [paths, [long]] = [smallFiles(40), filesOf([BYTES.length])];
    const handle = await open(paths[5]);
    onTestFinished(() => handle.close());
    const others = [long, pathToFileURL(paths[5]), handle, new Blob([readFileSync(paths[5])])];
    const bad = [`${long}.missing`, scratchFolder(), 42, { kind: 'file', getFile() {} }];
    const results = await all(h.hashFiles(h.sha256, [...bad, ...others, ...paths]));
    expect(
      results.slice(0, 4).map(({ error, digests }) => [error.code ?? error.message, digests]),
    ).toEqual([
      ['ENOENT', undefined],
      ['EISDIR', undefined],
      [expect.stringContaining('got number'), undefined],
      [expect.stringContaining('getFile()'), undefined],
    ]);
    expect(results.slice(4).map(({ digests }) => hex(digests))).toEqual(
      [long, paths[5], paths[5], paths[5], ...paths].map(sha256Of),
    );
    expect(results[6].file).toBe(handle);
  });
});

test('workers open the files themselves', async () => {
  const paths = smallFiles(300);
  const opened = vi.spyOn(fs, 'open');
  onTestFinished(() => opened.mockRestore());
  await all(h.hashFiles([h.md5, h.sha256], [...paths, `${paths[0]}.missing`]));
  const openedHere = opened.mock.calls.map(([path]) => path);
  expect(openedHere).toContain(`${paths[0]}.missing`);
  // The last files may be too few for a batch, and are then opened here.
  expect(openedHere.length).toBeLessThan(paths.length / 10);
});

test.runIf(process.platform === 'linux')(
  'pipes, and files that misreport their size, are read to their end',
  async () => {
    const folder = scratchFolder();
    const pipes = Array.from({ length: 20 }, (_, i) => join(folder, `${i}`));
    execFileSync('mkfifo', pipes);
    execFile('sh', ['-c', 'for pipe; do printf %s "$pipe" > "$pipe"; done', '-', ...pipes]);
    const results = await all(h.hashFiles(h.sha256, [...pipes, '/proc/version']));
    expect(results.map(({ digests }) => hex(digests))).toEqual([
      ...pipes.map((pipe) => hex(byNode('sha256')(pipe))),
      sha256Of('/proc/version'),
    ]);
  },
);

test('an endless iterable is read only a little ahead, and leaving the loop ends it', async () => {
  const path = scratchFile('a file');
  let [given, taken, hasEnded] = [0, 0, false];
  function* endless() {
    try {
      for (; ; given++) yield path;
    } finally {
      hasEnded = true;
    }
  }
  for await (const _ of h.hashFiles(h.sha256, endless())) {
    if (taken % 1000 === 0) await sleep(20);
    expect(given - taken).toBeLessThanOrEqual(1001);
    if (++taken === 3000) break;
  }
  await expect.poll(() => hasEnded).toBe(true);
  await expect.poll(h.runtimeInfo).toMatchObject({ running: 0, queued: 0 });
});

test('an iterable may wait for each result, and its failure comes after the files before it', async () => {
  const paths = smallFiles(3);
  let resume;
  async function* oneAtATime() {
    for (const path of paths) {
      const taken = new Promise((resolve) => (resume = resolve));
      yield path;
      if (path !== paths.at(-1)) await taken;
    }
    throw new Error('no more');
  }
  const digests = [];
  const loop = async () => {
    for await (const result of h.hashFiles(h.sha256, oneAtATime()))
      resume(digests.push(hex(result.digests)));
  };
  await expect(loop()).rejects.toThrow('no more');
  expect(digests).toEqual(paths.map(sha256Of));
});

test('an abort ends the loop, even while the iterable says nothing', async () => {
  const silent = { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) };
  for (const files of [silent, Array(200_000).fill(scratchFile())]) {
    const signal = AbortSignal.timeout(30);
    await expect(all(h.hashFiles(h.sha256, files, { signal }))).rejects.toMatchObject({
      name: 'TimeoutError',
    });
  }
  await expect(all(h.hashFiles(h.md5, [], { signal: AbortSignal.abort('no') }))).rejects.toBe('no');
});

test('progress covers all files, with a fraction where their size is known', async () => {
  const lengths = [...Array(20).fill(1000), 3e6];
  const blobs = lengths.map((length) => new Blob([BYTES.subarray(0, length)]));
  for (const [files, isKnown] of [
    [filesOf(lengths), false],
    [blobs, true],
  ]) {
    const reports = [];
    await all(h.hashFiles(h.md5, files, { onProgress: (...report) => reports.push(report) }));
    expect(reports.pop()).toEqual([1, 3_020_000]);
    expect(reports.length).toBeGreaterThan(0);
    for (const [fraction, bytes] of reports)
      expect(fraction).toBe(isKnown ? bytes / 3_020_000 : undefined);
  }
});

test.each([2, 100])(
  'an onProgress that throws fails the loop of %i files, and no file',
  async (count) => {
    const onProgress = vi.fn().mockImplementationOnce(() => {
      throw new Error('mine');
    });
    await expect(all(h.hashFiles(h.md5, smallFiles(count), { onProgress }))).rejects.toThrow(
      'mine',
    );
  },
);

test('logins go on during a folder, and the folder during logins', async () => {
  const paths = Array(30).fill(smallFiles(100)).flat();
  const folder = all(h.hashFiles(h.sha256, paths));
  expect(await h.verifyPassword(await h.hashPassword('pw', TINY), 'pw')).toBe(true);
  const endless = startEndless();
  expect((await folder).map(({ digests }) => hex(digests))).toEqual(paths.map(sha256Of));
  await endless.abort();
});

test("Node's permissions hold for the workers too", async () => {
  const flag = process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission';
  const source = `for await (const { error } of h.hashFiles(h.sha256, ${JSON.stringify(smallFiles(20))}))
    console.log(error?.code);`;
  const printed = await runModule(source, [
    flag,
    '--allow-worker',
    `--allow-fs-read=${process.cwd()}/*`,
  ]);
  expect(printed.split('\n')).toEqual(Array(20).fill('ERR_ACCESS_DENIED'));
});

test.each([
  [h.sha256, 'a path', 'files must be an iterable of files'],
  [h.sha256, new Blob([]), 'files must be an iterable of files'],
  [h.sha256.create(), [], 'takes hashes, and no hasher'],
])('bad arguments are refused: case %#', (hashes, files, why) =>
  expect(all(h.hashFiles(hashes, files))).rejects.toThrow(why),
);

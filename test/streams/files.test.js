// hashFile and hashParts. Expected digests come from node:crypto and @noble/hashes.
import { execFileSync } from 'node:child_process';
import { createHash, createHmac, randomBytes } from 'node:crypto';
import {
  appendFileSync,
  createReadStream,
  createWriteStream,
  existsSync,
  openAsBlob,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { blake3 as nobleBlake3 } from '@noble/hashes/blake3.js';
import * as h from 'hashlanes';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hex } from '../support/bytes.js';
import { scratchFile, scratchFolder } from '../support/files.js';
import { HASHES } from '../support/hashes.js';
import { runNode } from '../support/node.js';
import { probes } from '../support/probes.js';
import {
  enter,
  MODES,
  rejectionOf,
  startEndless,
  untilIdle,
  useFreshPool,
} from '../support/setups.js';
import { describeIf } from '../support/vectors.js';

useFreshPool();

const MiB = 2 ** 20;
const LARGE = randomBytes(13 * MiB + 12_345);
const node = (name, input) => createHash(name).update(input).digest('hex');
const [MD5, SHA1, BLAKE3] = [node('md5', LARGE), node('sha1', LARGE), hex(nobleBlake3(LARGE))];
const fileDigest = async (...args) => [await h.hashFile(...args)].flat().map(hex).join();

describe.each(MODES)('$mode', (setup) => {
  test('a tree, another hash, and several at once give the right digests', async () => {
    await enter(setup);
    const path = scratchFile(LARGE);
    expect(await fileDigest(h.blake3, path)).toBe(BLAKE3);
    expect(await fileDigest(h.md5, path)).toBe(MD5);
    expect(await fileDigest([h.md5, h.blake3, h.sha1], path)).toBe([MD5, BLAKE3, SHA1].join());
  });

  test('an abort rejects, and the next call is right', async () => {
    await enter(setup);
    const [path, controller] = [scratchFile(LARGE), new AbortController()];
    const options = { signal: controller.signal, onProgress: () => controller.abort('enough') };
    expect(await rejectionOf(h.hashFile([h.blake3, h.md5], path, options))).toBe('enough');
    await untilIdle();
    expect(await fileDigest([h.blake3, h.md5], path)).toBe([BLAKE3, MD5].join());
  });
});

test('every hash gives on a worker what it gives here', async () => {
  const bytes = LARGE.subarray(0, MiB + 77);
  const path = scratchFile(bytes);
  for (const { name, hash, plain } of HASHES.filter(({ isTuple }) => !isTuple))
    expect(await h.hashFile(hash, path, plain), name).toEqual(hash(bytes, plain));
});

test('a file may be named in any way, and have any size', async () => {
  for (const size of [0, 1, 4095, 4096, MiB, MiB + 1, 2 * MiB + 65_536]) {
    const bytes = LARGE.subarray(0, size);
    const path = scratchFile(bytes);
    const handle = await open(path);
    await handle.read(Buffer.alloc(1)); // Its own position does not matter.
    for (const file of [
      path,
      pathToFileURL(path),
      handle,
      await openAsBlob(path),
      new File([bytes], 'f'),
    ])
      expect(await fileDigest([h.md5, h.kt128], file), `${size}`).toBe(
        `${node('md5', bytes)},${hex(h.kt128(bytes))}`,
      );
    await handle.close();
    expect(await rejectionOf(h.hashFile(h.md5, handle))).toMatchObject({ code: 'EBADF' });
  }
});

test.each([100, LARGE.length])(
  "a handle's close waits for the hash of its %i bytes",
  async (size) => {
    const bytes = LARGE.subarray(0, size);
    const [path, other] = [scratchFile(bytes), scratchFile(Buffer.alloc(size))];
    const { mtimeMs } = statSync(path);
    const handle = await open(path, 'r+');
    const digest = fileDigest(h.md5, handle);
    await handle.close();
    const reuser = await open(other);
    expect(await digest).toBe(node('md5', bytes));
    expect(statSync(path)).toMatchObject({ size, mtimeMs });
    await reuser.close();
  },
);

test('a handle that is closed between parts gives no part of another file', async () => {
  const [handle, other] = [await open(scratchFile(LARGE)), scratchFile(Buffer.alloc(LARGE.length))];
  const parts = h.hashParts(h.md5, handle, { partSize: MiB });
  const seen = [(await parts.next()).value];
  await handle.close();
  const reuser = await open(other);
  async function takeAll() {
    for await (const part of parts) seen.push(part);
  }
  expect(await rejectionOf(takeAll())).toMatchObject({ code: 'EBADF' });
  for (const { offset, digests } of seen)
    expect(hex(digests)).toBe(node('md5', LARGE.subarray(offset, offset + MiB)));
  await reuser.close();
});

test.each([0, 2])(
  'short reads, as FUSE may give, change no digest: %i threads',
  async (threads) => {
    const shorten = `
    const fs = require('node:fs');
    for (const name of ['read', 'readSync']) {
      const whole = fs[name];
      fs[name] = (fd, room, at, length, ...rest) => whole(fd, room, at, Math.min(length, 50_001), ...rest);
    }`;
    const worker = `${shorten}; require('./dist/worker/node.cjs')`;
    const source = `${shorten}
    const h = require('hashlanes');
    const createWorker = () => new (require('node:worker_threads').Worker)(${JSON.stringify(worker)}, { eval: true });
    h.configure({ threads: ${threads}, createWorker });
    h.hashFile([h.md5, h.blake3], process.argv[1]).then((digests) => console.log(digests.map(h.toHex).join()));`;
    expect(await runNode(['-e', source, scratchFile(LARGE)])).toBe(`${MD5},${BLAKE3}`);
  },
);

test('hashers go on from where they are, with their options, and are finished', async () => {
  const key = LARGE.subarray(0, 32);
  const hashers = [
    h.blake3.create({ key }).update(LARGE.subarray(0, 70_001)),
    h.hmac.create(h.sha1, key).update(LARGE.subarray(0, 70_001)),
  ];
  expect(await fileDigest(hashers, scratchFile(LARGE.subarray(70_001)))).toBe(
    `${hex(h.blake3(LARGE, { key }))},${createHmac('sha1', key).update(LARGE).digest('hex')}`,
  );
  expect(hashers.map(({ bytesHashed }) => bytesHashed)).toEqual([LARGE.length, LARGE.length]);
  expect(() => hashers[0].digest()).toThrow('digest() cannot follow hashFile()');
});

test('workers read the file themselves, share a tree, and wipe its key', async () => {
  const { createWorker, scan } = probes();
  h.configure({ createWorker });
  const key = randomBytes(32);
  const path = scratchFile(LARGE);
  const reports = [];
  for (let i = 0; i < 20 && (await scan()).filter(({ jobs }) => jobs > 0).length < 2; i++) {
    reports.length = 0;
    const onProgress = (...report) => reports.push(report);
    expect(await h.hashFile(h.blake3, path, { key, onProgress })).toEqual(h.blake3(LARGE, { key }));
  }
  const clean = {
    leftovers: 0,
    unwipedInputs: 0,
    found: [],
    jobs: expect.toSatisfy((jobs) => jobs > 0),
  };
  expect(await scan({ key })).toMatchObject([clean, clean]);
  expect(reports.pop()).toEqual([1, LARGE.length]);
  expect(reports).toEqual(reports.map(([, bytes]) => [bytes / LARGE.length, bytes]));
  expect(reports.length).toBeGreaterThan(0);
});

test('a file is hashed while password jobs keep every worker', async () => {
  const jobs = [startEndless(), startEndless(), startEndless()];
  expect(await fileDigest([h.blake3, h.md5], scratchFile(LARGE))).toBe([BLAKE3, MD5].join());
  await Promise.all(jobs.map((job) => job.abort()));
});

test("a path that cannot be read rejects with the system's error, and starts no worker", async () => {
  const { createWorker, workers } = probes();
  h.configure({ createWorker });
  const folder = scratchFolder();
  for (const [path, code] of [
    [join(folder, 'missing'), 'ENOENT'],
    [folder, 'EISDIR'],
    [join(scratchFile(), 'below'), process.platform === 'win32' ? 'ENOENT' : 'ENOTDIR'],
    [new URL('https://example.invalid/'), 'ERR_INVALID_URL_SCHEME'],
  ]) {
    expect(await rejectionOf(h.hashFile(h.blake3, path))).toMatchObject({ code });
    expect(await rejectionOf(h.hashParts(h.md5, path, { partSize: 5 }).next())).toMatchObject({
      code,
    });
  }
  expect(workers).toHaveLength(0);
});

test.each([
  ['grows', (path) => appendFileSync(path, 'more')],
  ['shrinks', (path) => truncateSync(path, 1000)],
  ['is written over', (path) => writeFileSync(path, 'other', { flag: 'r+' })],
])('a file that %s meanwhile rejects, and spares the workers', async (_, change) => {
  const { createWorker, workers, alive } = probes();
  h.configure({ createWorker });
  for (const size of [MiB, LARGE.length]) {
    const path = scratchFile(LARGE.subarray(0, size));
    await new Promise((resolve) => setTimeout(resolve, 12)); // A file's time moves in ticks.
    const onProgress = (fraction) => fraction < 1 && change(path);
    expect(await rejectionOf(h.hashFile(h.md5, path, { onProgress }))).toMatchObject({
      code: 'FILE_CHANGED',
    });
  }
  expect(alive()).toEqual(workers);
});

test.each([
  [() => h.hashFile(h.md5, LARGE), 'file must be a File or Blob'],
  [() => h.hashFile([], 'path'), 'the array of hashes is empty'],
  [() => h.hashFile([h.md5, 'sha1'], 'path'), "hash must be one of hashlanes' hash functions"],
  [() => h.hashFile([h.blake3], 'path', { outputLength: 8 }), 'unknown option outputLength'],
  [() => h.hashFile(h.tuplehash128, 'path'), 'hashes a tuple'],
  [
    () => h.hashParts([h.md5.create()], 'path', { partSize: 1 }).next(),
    'takes hashes, and no hasher',
  ],
  [() => h.hashParts(h.md5, 'path').next(), 'partSize must be a number'],
  [() => h.hashParts(h.md5, 'path', { partSize: 0 }).next(), 'partSize must be at least 1'],
])('%s is refused', (call, message) => expect(call()).rejects.toThrow(message));

async function partsOf(...args) {
  const parts = [];
  for await (const { digests, ...place } of h.hashParts(...args))
    parts.push({ ...place, digests: [digests].flat().map(hex) });
  return parts;
}

function expectedParts(bytes, partSize) {
  return Array.from({ length: Math.max(1, Math.ceil(bytes.length / partSize)) }, (_, index) => {
    const part = bytes.subarray(index * partSize, (index + 1) * partSize);
    return {
      index,
      offset: index * partSize,
      length: part.length,
      digests: [node('md5', part), hex(h.blake3(part))],
    };
  });
}

describe('hashParts', () => {
  test.each([
    [LARGE.length, 5 * MiB],
    [4 * MiB, 2 * MiB],
    [3 * MiB, 9 * MiB],
    [10_000, 999],
    [0, 5],
  ])('cuts %i bytes into parts of %i, from any source', async (size, partSize) => {
    const bytes = LARGE.subarray(0, size);
    const path = scratchFile(bytes);
    for (const source of [path, new Blob([bytes]), createReadStream(path), bytes]) {
      const reports = [];
      const onProgress = (...report) => reports.push(report);
      expect(await partsOf([h.md5, h.blake3], source, { partSize, onProgress })).toEqual(
        expectedParts(bytes, partSize),
      );
      expect(reports.at(-1)).toEqual([1, size]);
    }
  });

  test('gives one digest for one hash, which takes its options', async () => {
    const { value } = await h.hashParts(h.blake3, ['abc'], { partSize: 2, outputLength: 5 }).next();
    expect(value.digests).toEqual(h.blake3('ab', { outputLength: 5 }));
  });

  test('gives a part before its stream goes on, reads little ahead, and cancels when the loop is left', async () => {
    let [chunks, isCancelled] = [0, false];
    const source = new ReadableStream({
      pull: (controller) => controller.enqueue(LARGE.subarray(chunks++, chunks + 99)),
      cancel() {
        isCancelled = true;
      },
    });
    for await (const { index } of h.hashParts(h.md5, source, { partSize: 100 })) {
      await new Promise((resolve) => setTimeout(resolve, 5));
      if (index === 2) break;
    }
    expect([isCancelled, chunks < 12]).toEqual([true, true]);

    const stalled = new ReadableStream({ start: (controller) => controller.enqueue('whole') });
    const parts = h.hashParts(h.md5, stalled, { partSize: 5 });
    expect(hex((await parts.next()).value.digests)).toBe(node('md5', 'whole'));
    await parts.return();
  });

  test('rejects on an abort, on a failed source, and on a file that has changed', async () => {
    const [path, controller] = [scratchFile(LARGE), new AbortController()];
    const aborted = h.hashParts(h.md5, path, { partSize: MiB, signal: controller.signal });
    await aborted.next();
    controller.abort('enough');
    expect(await rejectionOf(aborted.next())).toBe('enough');

    function* failing() {
      yield 'one part and a bit';
      throw new Error('broken');
    }
    await expect(partsOf(h.md5, failing(), { partSize: 10 })).rejects.toThrow('broken');

    const onProgress = () => appendFileSync(path, 'more');
    await expect(partsOf(h.md5, path, { partSize: MiB, onProgress })).rejects.toMatchObject({
      code: 'FILE_CHANGED',
    });
  });
});

describeIf(existsSync('/proc/self/fd'), 'there is no /proc', 'on Linux', () => {
  function timesOpen(path) {
    const leadsThere = (fd) =>
      existsSync(`/proc/self/fd/${fd}`) && readlinkSync(`/proc/self/fd/${fd}`) === path;
    return readdirSync('/proc/self/fd').filter(leadsThere).length;
  }

  function newPipe() {
    const path = join(scratchFolder(), 'pipe');
    execFileSync('mkfifo', [path]);
    return path;
  }

  test('a pipe, and a file that claims to be empty, are read to their end', async () => {
    const path = newPipe();
    const digest = fileDigest([h.md5, h.blake3], path);
    setTimeout(() => createWriteStream(path).end(LARGE), 20);
    expect(await digest).toBe([MD5, BLAKE3].join());
    expect(await fileDigest(h.md5, '/proc/self/cmdline')).toBe(
      node('md5', readFileSync('/proc/self/cmdline')),
    );
  });

  test('an abort leaves no descriptor open, of a file or of a silent pipe', async () => {
    const [file, pipe] = [scratchFile(LARGE), newPipe()];
    const writer = await open(pipe, 'r+');
    onTestFinished(() => writer.close());
    await writer.write('a little');
    for (const [path, others] of [
      [file, 0],
      [pipe, 1],
    ]) {
      const controller = new AbortController();
      function onProgress() {
        expect(timesOpen(path)).toBe(others + 1);
        setTimeout(() => controller.abort('enough'));
      }
      expect(
        await rejectionOf(h.hashFile(h.whirlpool, path, { signal: controller.signal, onProgress })),
      ).toBe('enough');
      expect(timesOpen(path)).toBe(others);
    }
  });

  test('thousands of calls at once share a few descriptors, and any may be aborted', async () => {
    const path = scratchFile('small');
    const controller = new AbortController();
    let most = 0;
    const calls = Array.from({ length: 3000 }, (_, i) => {
      const onProgress = () => {
        if (i % 100 === 1) most = Math.max(most, timesOpen(path));
        if (i === 1001) controller.abort('gone');
      };
      return fileDigest(h.md5, path, {
        onProgress,
        signal: i % 2 ? undefined : controller.signal,
      }).catch(String);
    });
    expect(new Set(await Promise.all(calls))).toEqual(new Set([node('md5', 'small'), 'gone']));
    expect(most).toBeGreaterThan(1);
    expect(most).toBeLessThanOrEqual(32);
    expect(
      await Promise.all(Array.from({ length: 40 }, () => fileDigest(h.md5, path))),
    ).toHaveLength(40);
    expect(timesOpen(path)).toBe(0);
  });

  test('loops over a file of /proc hold up no other file', async () => {
    const path = scratchFile('small');
    async function loop() {
      for await (const _ of h.hashParts(h.md5, '/proc/cpuinfo', { partSize: 10 }))
        return fileDigest(h.md5, path);
    }
    expect(await Promise.all(Array.from({ length: 40 }, loop))).toEqual(
      Array(40).fill(node('md5', 'small')),
    );
  });

  test.each(['has no writer', 'has a silent writer', 'is open in a handle'])(
    'nor does a pipe that %s',
    async (kind) => {
      const paths = Array.from({ length: 40 }, newPipe);
      const writers =
        kind === 'has no writer' ? [] : await Promise.all(paths.map((path) => open(path, 'r+')));
      const sources =
        kind === 'is open in a handle' ? await Promise.all(paths.map((path) => open(path))) : paths;
      const digests = sources.map((source) => fileDigest(h.md5, source));
      await new Promise((resolve) => setTimeout(resolve, 50));
      expect(await fileDigest(h.md5, scratchFile('small'))).toBe(node('md5', 'small'));

      // Every other writer leaves without a byte.
      const textOf = (i) => (i % 2 ? `pipe ${i}` : '');
      for (const [i, path] of paths.entries()) writeFileSync(path, textOf(i));
      await Promise.all(writers.map((writer) => writer.close()));
      expect(await Promise.all(digests)).toEqual(paths.map((_, i) => node('md5', textOf(i))));
      await Promise.all(sources.map((source) => source.close?.()));
    },
  );

  test('calls for small parts hold none while nobody takes their parts', async () => {
    const path = scratchFile(Buffer.alloc(1000));
    const calls = Array.from({ length: 100 }, () => h.hashParts(h.md5, path, { partSize: 10 }));
    await Promise.all(calls.map((parts) => parts.next()));
    expect(timesOpen(path)).toBe(0);
    await Promise.all(calls.map((parts) => parts.return()));
  });
});

test('no small part of a file that is rewritten has any of the new bytes', async () => {
  const partSize = 700_000;
  const path = scratchFile(Buffer.alloc(20 * partSize, 1));
  const seen = new Set();
  async function hashAll() {
    for await (const { index, digests } of h.hashParts(h.md5, path, { partSize })) {
      seen.add(hex(digests));
      if (index === 0) writeFileSync(path, Buffer.alloc(19 * partSize, 2));
    }
  }
  await expect(hashAll()).rejects.toMatchObject({ code: 'FILE_CHANGED' });
  expect([...seen]).toEqual([node('md5', Buffer.alloc(partSize, 1))]);
});

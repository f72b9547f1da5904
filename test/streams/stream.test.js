import { createHash } from 'node:crypto';
import {
  createReadStream,
  mkdtempSync,
  openAsBlob,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import {
  argon2id,
  configure,
  hashParts,
  hashStream,
  hashTransform,
  kt128,
  runtimeInfo,
  sha256,
  updateStream,
} from 'hashlanes';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hex, pattern } from '../support/bytes.js';
import { EXPORTS } from '../support/hashes.js';
import { runModule, runNode } from '../support/node.js';
import { probes } from '../support/probes.js';
import {
  EVERY_BUILD_AND_MODE,
  enter,
  rejectionOf,
  SALT,
  startEndless,
  TINY,
  untilIdle,
  useFreshPool,
} from '../support/setups.js';

useFreshPool();

const MiB = 2 ** 20;
const LARGE = pattern(41 * MiB);
const nodeSha256 = (input) => createHash('sha256').update(input).digest('hex');

function* chunksOf(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

function* endless(chunk = LARGE.subarray(0, MiB)) {
  for (;;) yield chunk;
}

describe('a source may be', () => {
  const file = new URL(import.meta.url);
  const bytes = readFileSync(file);
  test.each(
    Object.entries({
      'a buffer': () => bytes,
      'an ArrayBuffer': () => new Uint8Array(bytes).buffer,
      'a string': () => bytes.toString(),
      'a Blob': () => new Blob([...chunksOf(bytes, 1000)]),
      "a file's Blob": () => openAsBlob(file),
      'a web stream': () => new Blob([bytes]).stream(),
      'a Node stream': () => createReadStream(file, { highWaterMark: 100 }),
      'an array of mixed chunks': () => [
        '',
        bytes.subarray(0, 9).toString(),
        new DataView(new ArrayBuffer(0)),
        bytes.subarray(9),
      ],
      'an async generator that reuses its buffer': async function* () {
        const buffer = new Uint8Array(100);
        for (const chunk of chunksOf(bytes, 100)) yield buffer.subarray(0, chunk.copy(buffer));
      },
    }),
  )('%s', async (_, open) => {
    expect(hex(await hashStream(sha256, await open()))).toBe(nodeSha256(bytes));
  });

  test('text with surrogate pairs at every cut', async () => {
    const text = `a${'🔑'.repeat(300_000)}`;
    expect(hex(await hashStream(sha256, text))).toBe(nodeSha256(text));
  });

  test.each([
    [['a\ud83d', '\ude00b'], 'a😀b'],
    [['\ud83d', '', new Uint8Array(), '\ude00'], '😀'],
    [['\ud83d', '\ud83d', '\ude00'], '\ufffd😀'],
    [['\ud83d', Buffer.from('x'), '\ude00'], '\ufffdx\ufffd'],
    [['a\ud83d'], 'a\ufffd'],
  ])('text that is cut within a pair: %j', async (chunks, text) => {
    const hasher = sha256.create();
    await updateStream(hasher, chunks);
    const tap = hashTransform(sha256);
    await ReadableStream.from(chunks).pipeThrough(tap).pipeTo(new WritableStream());
    const { value: part } = await hashParts(sha256, chunks, { partSize: 100 }).next();
    const digests = [
      await hashStream(sha256, chunks),
      hasher.digest(),
      await tap.digest,
      part.digests,
    ];
    expect(digests.map(hex)).toEqual(Array(4).fill(nodeSha256(text)));
  });

  test.each([[''], [[]], [new Blob([])]])('empty: %o', async (source) => {
    const reports = [];
    const digest = await hashStream(sha256, source, {
      onProgress: (...report) => reports.push(report),
    });
    expect([hex(digest), reports]).toEqual([nodeSha256(''), [[1, 0]]]);
  });
});

test.each([
  [() => hashStream('sha256', ''), "hash must be one of hashlanes' hash functions"],
  [() => hashStream(sha256, 5), 'source must be a Blob, a stream'],
  [() => hashStream(sha256, Promise.resolve('')), 'got Promise'],
  [
    () => hashStream(sha256, [1, 2]),
    'a chunk must be a string, an ArrayBuffer or a view of one, got number',
  ],
  [() => hashStream(kt128, '', { dkLen: 5 }), 'use outputLength'],
])('rejects a bad argument: case %#', async (call, message) => {
  const error = await rejectionOf(call());
  expect(error).toBeInstanceOf(TypeError);
  expect(error.message).toContain(message);
});

describe.each(
  Object.entries({
    hashStream: (source) => hashStream(sha256, source),
    updateStream: (source) => updateStream(sha256.create(), source),
    hashParts: (source) => hashParts(sha256, source, { partSize: 100 }).next(),
  }),
)('%s refuses', (_, hash) => {
  test.each([
    [new Response('Not found', { status: 404 }), 'the status 404'],
    [Response.error(), 'the type "error"'],
  ])('a response that is not ok, and leaves its body: case %#', async (given, why) => {
    const response = given.clone();
    expect(await rejectionOf(hash(response))).toMatchObject({
      code: 'BAD_RESPONSE',
      message: expect.stringContaining(why),
    });
    expect(response.bodyUsed).toBe(false);
  });

  test.each(['utf8', 'latin1', 'hex', 'base64'])(
    'a Node stream with the encoding %s',
    async (encoding) => {
      const file = new URL(import.meta.url);
      const late = createReadStream(file).once('open', () => late.setEncoding(encoding));
      for (const pending of [late, createReadStream(file, encoding)].map(hash).map(rejectionOf))
        expect(await pending).toMatchObject({
          name: 'TypeError',
          message: expect.stringContaining(`encoding ${encoding}`),
        });
    },
  );

  test.each([0, 9, 11])('a Blob of 10 bytes whose file now has %i', async (length) => {
    const source = `
      import * as h from './dist/web/index.js';
      const blob = Object.defineProperty(new Blob([new Uint8Array(${length})]), 'size', { value: 10 });
      const calls = { hashStream: () => h.hashStream(h.sha256, blob), updateStream: () => h.updateStream(h.sha256.create(), blob), hashParts: () => h.hashParts(h.sha256, blob, { partSize: 100 }).next() };
      console.log(await calls.${_}().catch(({ code }) => code));`;
    expect(await runNode(['--input-type=module', '-e', source])).toBe('FILE_CHANGED');
  });
});

test('rejects if the buffer is detached meanwhile', async () => {
  const bytes = LARGE.slice();
  const onProgress = () => bytes.length && structuredClone(bytes, { transfer: [bytes.buffer] });
  await expect(hashStream(sha256, bytes, { onProgress })).rejects.toThrow('detached');
});

test.each([
  ['a known size', () => LARGE, (bytes) => bytes / LARGE.length],
  ['an unknown size', () => chunksOf(LARGE, 65_536), () => undefined],
])('progress with %s', async (_, open, fractionOf) => {
  const reports = [];
  await hashStream(sha256, open(), { onProgress: (...report) => reports.push(report) });
  expect(reports.pop()).toEqual([1, LARGE.length]);
  const counts = [...new Set(reports.map(([, bytes]) => bytes))].sort((a, b) => a - b);
  expect(counts.length).toBeGreaterThan(1);
  expect(reports).toEqual(counts.map((bytes) => [fractionOf(bytes), bytes]));
});

describe.each([sha256, kt128].map((hash) => ({ hash, name: hash.name })))('$name', ({ hash }) => {
  test('a source that fails rejects with its own error', async () => {
    const error = new Error('the disk is gone');
    function* failing() {
      yield LARGE;
      throw error;
    }
    for (const source of [failing(), Readable.from(failing()), ReadableStream.from(failing())]) {
      expect(await rejectionOf(hashStream(hash, source))).toBe(error);
    }
    await untilIdle();
  });

  test('an abort ends an endless source that never yields to the event loop', async () => {
    const [source, signal] = [endless(), AbortSignal.timeout(150)];
    expect(await rejectionOf(hashStream(hash, source, { signal }))).toBe(signal.reason);
    expect(source.next().done).toBe(true);
    await untilIdle();
  });
});

test.each([
  ['while it is stalled', () => AbortSignal.timeout(10)],
  ['from the start', () => AbortSignal.abort()],
])('an abort releases a stream %s', async (_, makeSignal) => {
  const signal = makeSignal();
  const reasons = [];
  const web = new ReadableStream({ cancel: (reason) => reasons.push(reason) });
  const node = new PassThrough();
  const errors = await Promise.all(
    [web, node].map((source) => rejectionOf(hashStream(sha256, source, { signal }))),
  );
  expect([...errors, ...reasons]).toEqual(Array(3).fill(signal.reason));
  expect([web.locked, node.destroyed]).toEqual([false, true]);
});

test('an abort from the start leaves no unheard error on a Node stream', async () => {
  const source = `
    import { createReadStream } from 'node:fs';
    await h.hashStream(h.sha256, createReadStream('missing'), { signal: AbortSignal.abort() }).catch(() => {});
    setTimeout(() => console.log('alive'), 100);`;
  expect(await runModule(source)).toBe('alive');
});

test('a Node stream that fails while it waits for its turn rejects', async () => {
  const source = `
    import { createReadStream } from 'node:fs';
    for (let i = 0; i < 10; i++) h.hashStream(h.sha256, new Uint8Array(5e6));
    await null;
    for (const end = Date.now() + 10; Date.now() < end; );
    console.log(await h.hashStream(h.sha256, createReadStream('missing')).catch((error) => error.code));`;
  expect(await runModule(source)).toBe('ENOENT');
});

test('short calls in a row let the event loop turn', async () => {
  const signal = AbortSignal.timeout(5);
  const many = async () => {
    for (let i = 0; i < 100_000; i++) await hashStream(sha256, 'short', { signal });
  };
  expect(await rejectionOf(many())).toBe(signal.reason);
});

test('a stream finishes beside an endless one', async () => {
  const controller = new AbortController();
  const outcome = rejectionOf(hashStream(sha256, endless(), { signal: controller.signal }));
  const bytes = LARGE.subarray(0, 8 * MiB);
  expect(hex(await hashStream(sha256, bytes))).toBe(nodeSha256(bytes));
  controller.abort();
  await outcome;
});

test('a large Blob in memory is not copied whole', async () => {
  const blob = Object.assign(new Blob([LARGE]), { stream: () => expect.unreachable() });
  expect(hex(await hashStream(sha256, blob))).toBe(nodeSha256(LARGE));
});

test('a file is read past the size that Node gives it, which wraps at 4 GiB', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'hashlanes-sparse-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'file');
  writeFileSync(path, '');
  truncateSync(path, 2 ** 32 + 2 * MiB);
  function onProgress(_, bytes) {
    if (bytes > 2 * MiB) throw new Error('read on');
  }
  const file = new File([await openAsBlob(path)], 'file');
  await expect(hashStream(sha256, file, { onProgress })).rejects.toThrow('read on');
});

test('a callback that throws fails the call and releases the source', async () => {
  const source = endless();
  const onProgress = () => JSON.parse('');
  await expect(hashStream(sha256, source, { onProgress })).rejects.toThrow(SyntaxError);
  expect(source.next().done).toBe(true);
});

describe('a tree', () => {
  test.each(EVERY_BUILD_AND_MODE)('gives the digest of one call: $build, $mode', async (setup) => {
    await enter(setup);
    const cases = [
      ['kt128', LARGE, {}],
      ['kt128', LARGE.subarray(0, 16 * MiB), {}],
      [
        'kt256',
        LARGE.subarray(0, 16 * MiB + 1),
        { customization: pattern(9000), outputLength: 200 },
      ],
      ['blake3', LARGE.subarray(0, 17 * MiB + 1), { context: 'a context' }],
      ['parallelhash128', LARGE.subarray(0, 16 * MiB + 9000), {}],
      ['m14', LARGE.subarray(0, 24 * MiB - 1), {}],
      ['hopmac128', LARGE.subarray(0, 17 * MiB), { key: 'key' }],
    ];
    for (const [name, bytes, options] of cases) {
      const hash = EXPORTS[name];
      const digests = await Promise.all(
        [bytes, chunksOf(bytes, 99_991)].map((source) => hashStream(hash, source, options)),
      );
      expect(digests, name).toEqual(Array(2).fill(hash(bytes, options)));
    }
  });

  test('is spread over several workers, reading only a little ahead of them', async () => {
    const { createWorker, workers, scan } = probes();
    configure({ threads: 3, createWorker });
    const controller = new AbortController();
    let read = 0;
    function* counted() {
      for (const chunk of endless()) {
        read += chunk.length;
        yield chunk;
      }
    }
    const outcome = rejectionOf(hashStream(kt128, counted(), { signal: controller.signal }));
    const batches = async () => (await scan()).map(({ jobs }) => jobs);
    await expect
      .poll(async () => (await batches()).filter(Boolean).length, { timeout: 30_000 })
      .toBeGreaterThan(1);
    const readBefore = read;
    const sent = (await batches()).reduce((sum, count) => sum + count);
    controller.abort();
    await outcome;
    expect(readBefore - sent * 4 * MiB).toBeLessThan(30 * MiB);
    expect(workers.length).toBeLessThanOrEqual(3);
  });

  test('neither starves password jobs nor fills their queue', async () => {
    configure({ maxQueue: 0, memoryBudgetKiB: 1 });
    const controller = new AbortController();
    let hashed = 0;
    const onProgress = (_, bytes) => (hashed = bytes);
    const outcome = rejectionOf(
      hashStream(kt128, endless(), { signal: controller.signal, onProgress }),
    );
    await expect.poll(() => hashed, { timeout: 30_000 }).toBeGreaterThan(100 * MiB);
    for (let i = 0; i < 20; i++) expect(await argon2id('', SALT, TINY)).toHaveLength(32);
    controller.abort();
    expect(await outcome).toBe(controller.signal.reason);
  });

  test('lets a password job pass the batches of many streams', async () => {
    const { createWorker, scan } = probes();
    configure({ threads: 1, createWorker });
    const controller = new AbortController();
    const { signal } = controller;
    const streams = [1, 2, 3, 4].map(() => rejectionOf(hashStream(kt128, endless(), { signal })));
    await expect
      .poll(async () => (await runtimeInfo()).queued, { timeout: 30_000 })
      .toBeGreaterThan(1);
    // The worker answers a scan in its turn, so this counts every batch that it has been sent.
    const before = scan();
    const jobsAtLogin = new Promise((resolve) => configure({ onJob: () => resolve(scan()) }));
    await argon2id('', SALT, TINY);
    expect((await jobsAtLogin)[0].jobs - (await before)[0].jobs, 'the login, and no batch').toBe(1);
    controller.abort();
    await Promise.all(streams);
  });

  test.each([
    ['keep every worker busy', 2],
    ['wait in the queue', 3],
  ])('goes on while password jobs %s', async (_, count) => {
    const jobs = Array.from({ length: count }, () => startEndless());
    expect(await hashStream(kt128, LARGE)).toEqual(kt128(LARGE));
    expect(await runtimeInfo()).toMatchObject({ running: 2 });
    await Promise.all(jobs.map((job) => job.abort()));
  });

  test('goes on when password jobs take the pool in mid-stream', async () => {
    let jobs;
    function* source() {
      yield LARGE.subarray(0, 18 * MiB);
      jobs = [startEndless(), startEndless(), startEndless()];
      yield LARGE.subarray(18 * MiB);
    }
    expect(await hashStream(kt128, source())).toEqual(kt128(LARGE));
    await Promise.all(jobs.map((job) => job.abort()));
  });

  test('fails with WORKER_FAILED if a worker dies with a batch', async () => {
    const { createWorker } = probes({ exitOnTask: 'digest' });
    configure({ createWorker });
    await expect(hashStream(kt128, LARGE)).rejects.toMatchObject({ code: 'WORKER_FAILED' });
  });

  test('keeps a process alive until its digest, and no longer', async () => {
    const source = `h.hashStream(h.kt128, new Uint8Array(40e6)).then((digest) => console.log(h.toHex(digest)))`;
    expect(await runModule(source)).toBe(hex(kt128(new Uint8Array(40e6))));
  });
});

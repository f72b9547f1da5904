// Hashers and arrays in the stream calls, updateStream, hashTransform, and a Response as a source.
import { createHash, createHmac, randomBytes } from 'node:crypto';
import { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import * as h from 'hashlanes';
import { describe, expect, test } from 'vitest';
import { hex } from '../support/bytes.js';
import { rejectionOf, thrownBy, useFreshPool } from '../support/setups.js';

useFreshPool();

const LARGE = randomBytes(21 * 2 ** 20 + 5);
const node = (name, input = LARGE) => createHash(name).update(input).digest('hex');

function* chunksOf(bytes, size = 300_001) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

test('hashStream takes a hasher, or an array of hashes and hashers', async () => {
  const mac = h.hmac.create(h.sha1, 'key');
  const digests = await h.hashStream([h.md5, mac], chunksOf(LARGE));
  expect(digests.map(hex)).toEqual([
    node('md5'),
    createHmac('sha1', 'key').update(LARGE).digest('hex'),
  ]);
  expect(thrownBy(() => mac.update('more')).code).toBe('INVALID_STATE');

  const begun = h.blake3.create().update(LARGE.subarray(0, 7));
  expect(await h.hashStream(begun, LARGE.subarray(7))).toEqual(h.blake3(LARGE));
});

test('a hasher refuses any other use meanwhile, and is untouched by a call that is refused', async () => {
  const hasher = h.md5.create().update('a');
  await expect(h.hashStream([hasher, hasher], 'x')).rejects.toThrow('must wait for hashStream()');
  await expect(h.hashStream(hasher, 5)).rejects.toThrow('source must be');
  await expect(h.updateStream([hasher, h.md5], 'x')).rejects.toThrow('must be a hasher');
  const updating = h.updateStream(hasher, 'b');
  for (const method of ['update', 'digest', 'clone', 'save'])
    expect(() => hasher[method]()).toThrow(`${method}() must wait for updateStream()`);
  await updating;
  expect(hasher.digest('hex')).toBe(node('md5', 'ab'));
});

test('a hasher whose hashStream has failed gives no digest of a part', async () => {
  const hasher = h.md5.create();
  await rejectionOf(h.hashStream(hasher, ['a', 5]));
  expect(thrownBy(() => hasher.digest()).code).toBe('INVALID_STATE');
});

describe.each([[['blake3']], [['blake2b']], [['md5', 'blake3', 'crc32']]])(
  'updateStream of %j',
  (names) => {
    test.each(['an abort', 'a failed read'])(
      'resumes from saved state after %s',
      async (trouble) => {
        const hashes = names.map((name) => h[name]);
        const hashers = hashes.map((hash) => hash.create());
        const controller = new AbortController();
        function* source() {
          yield* chunksOf(LARGE.subarray(0, 18e6));
          if (trouble === 'a failed read') throw trouble;
          controller.abort(trouble);
          yield LARGE;
        }
        expect(
          await rejectionOf(h.updateStream(hashers, source(), { signal: controller.signal })),
        ).toBe(trouble);

        const resumed = hashers.map((hasher, i) => hashes[i].restore(hasher.save()));
        const [at, ...others] = new Set(resumed.map(({ bytesHashed }) => bytesHashed));
        expect([at > 8e6, others]).toEqual([true, []]);
        await h.updateStream(resumed, new Blob([LARGE]).slice(at));
        expect(resumed.map((hasher) => hasher.digest())).toEqual(hashes.map((hash) => hash(LARGE)));
      },
    );
  },
);

test.each([
  ['its length', () => new Response('abcd', { headers: { 'content-length': '4' } }), {}, undefined],
  [
    'a length, in two chunks',
    () =>
      new Response(ReadableStream.from(chunksOf(Buffer.from('abcd'), 1)), {
        headers: { 'content-length': '4' },
      }),
    {},
    [0.25, 1],
  ],
  [
    'the length before unpacking',
    () =>
      new Response(ReadableStream.from(chunksOf(Buffer.from('abcd'), 1)), {
        headers: { 'content-length': '2', 'content-encoding': 'gzip' },
      }),
    {},
    [undefined, 1],
  ],
  ['the option size', () => ['a', 'bcd'], { size: 4 }, [0.25, 1]],
])('progress of a source with %s', async (_, open, options, first = [1, 4]) => {
  const reports = [];
  const digest = await h.hashStream(h.md5, open(), {
    ...options,
    onProgress: (...report) => reports.push(report),
  });
  expect([hex(digest), reports[0], reports.at(-1)]).toEqual([node('md5', 'abcd'), first, [1, 4]]);
});

test('a Response without a body is empty', async () => {
  expect(hex(await h.hashStream(h.md5, new Response(null, { status: 204 })))).toBe(node('md5', ''));
});

describe('hashTransform', () => {
  test('passes the very chunks on, between web streams', async () => {
    const [tap, chunks, passed] = [h.hashTransform([h.md5, h.sha1]), [...chunksOf(LARGE)], []];
    expect(tap).toBeInstanceOf(TransformStream);
    await ReadableStream.from(chunks)
      .pipeThrough(tap)
      .pipeTo(new WritableStream({ write: (chunk) => passed.push(chunk) }));
    expect(passed.map((chunk) => chunks.indexOf(chunk))).toEqual([...chunks.keys()]);
    expect((await tap.digest).map(hex)).toEqual([node('md5'), node('sha1')]);
  });

  test("works in Node's pipeline, with a tree on the workers", async () => {
    const [tap, copy] = [h.hashTransform(h.blake3, { outputLength: 9 }), createHash('md5')];
    await pipeline(Readable.from(chunksOf(LARGE)), tap, copy);
    expect([copy.read().toString('hex'), await tap.digest]).toEqual([
      node('md5'),
      h.blake3(LARGE, { outputLength: 9 }),
    ]);
  });

  const error = new Error('broken');
  function* failing() {
    yield LARGE.subarray(0, 9);
    throw error;
  }
  test.each([
    [
      'its source fails',
      (tap) => ReadableStream.from(failing()).pipeThrough(tap).pipeTo(new WritableStream()),
    ],
    [
      'its reader cancels',
      (tap) => ReadableStream.from(chunksOf(LARGE)).pipeThrough(tap).cancel(error),
    ],
    ['a Node source fails', (tap) => pipeline(Readable.from(failing()), tap, createHash('md5'))],
    [
      'a Node sink fails',
      (tap) =>
        pipeline(
          Readable.from(chunksOf(LARGE)),
          tap,
          new Writable({ write: (_chunk, _encoding, done) => done(error) }),
        ),
    ],
    [
      'it is aborted',
      (tap, controller) => controller.abort(error) ?? tap.readable.getReader().read(),
    ],
  ])('its digest rejects if %s', async (_, act) => {
    const controller = new AbortController();
    const tap = h.hashTransform(h.md5, { signal: controller.signal });
    await act(tap, controller).catch(() => {});
    expect(await rejectionOf(tap.digest)).toBeDefined();
  });

  test('a chunk that is no bytes fails the pipe and the digest', async () => {
    const tap = h.hashTransform(h.md5);
    await expect(
      ReadableStream.from([5]).pipeThrough(tap).pipeTo(new WritableStream()),
    ).rejects.toThrow('a chunk must be');
    await expect(tap.digest).rejects.toThrow('a chunk must be');
  });
});

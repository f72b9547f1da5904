// A stream gives its bytes once. Whoever else has had it, a digest is the right one or an error.
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, createWriteStream, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { PassThrough, Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { hashStream, sha256 } from 'hashlanes';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hex, pattern } from '../support/bytes.js';
import { scratchFile, scratchFolder } from '../support/files.js';
import { rejectionOf } from '../support/setups.js';

const nodeSha256 = (input) => createHash('sha256').update(input).digest('hex');
const digestOf = async (source, options) => hex(await hashStream(sha256, source, options));

test('a busy server that also pipes each request to a file gets every digest right', async () => {
  const folder = scratchFolder();
  const server = createServer(async (request, response) => {
    // As other requests would, this uses up the slice that all streams share.
    hashStream(sha256, 'another request');
    for (const end = performance.now() + 7; performance.now() < end; );
    const digest = digestOf(request);
    await finished(request.pipe(createWriteStream(join(folder, request.url))));
    response.end(await digest);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');

  const bodies = Array.from({ length: 16 }, () => randomBytes(2 ** 21));
  const upload = async (body, i) =>
    (
      await fetch(`http://127.0.0.1:${server.address().port}/${i}`, { method: 'POST', body })
    ).text();
  expect(await Promise.all(bodies.map(upload))).toEqual(bodies.map(nodeSha256));
  expect(bodies.map((_, i) => nodeSha256(readFileSync(join(folder, `${i}`))))).toEqual(
    bodies.map(nodeSha256),
  );
});

const CHUNKS = [pattern(100_000), pattern(7), pattern(70_000)];
const WHOLE = nodeSha256(Buffer.concat(CHUNKS));

async function expectRefusal(promise, cause) {
  const error = await rejectionOf(promise);
  expect(error).toBeInstanceOf(TypeError);
  expect(error.message).toContain(cause);
}
const [SHARED, SPENT] = ['something else is reading', 'already been read to its end or cancelled'];

describe.each(
  Object.entries({
    'a Node stream': (chunks) => Readable.from(chunks),
    'a web stream': (chunks) => ReadableStream.from(chunks),
    'a Response': (chunks) => new Response(ReadableStream.from(chunks)),
    'an iterator of an array': (chunks) => chunks.values(),
    'a generator': function* (chunks) {
      yield* chunks;
    },
    'an async generator': async function* (chunks) {
      yield* chunks;
    },
  }),
)('%s', (_, open) => {
  test('serves the first of two calls at once, and is refused to the second', async () => {
    const source = open(CHUNKS);
    const [first, second] = [digestOf(source), digestOf(source)];
    await expectRefusal(second, SHARED);
    expect(await first).toBe(WHOLE);
  });

  test('is refused once it has ended', async () => {
    const source = open(CHUNKS);
    expect(await digestOf(source)).toBe(WHOLE);
    await expectRefusal(digestOf(source), SPENT);
  });

  test('is refused to a retry after an abort', async () => {
    const [source, controller] = [open(CHUNKS), new AbortController()];
    await rejectionOf(
      digestOf(source, { signal: controller.signal, onProgress: () => controller.abort() }),
    );
    await expectRefusal(digestOf(source), SPENT);
  });

  test('may be fresh and empty', async () => {
    expect(await digestOf(open([]))).toBe(nodeSha256(''));
  });
});

test('the rest of a partly read stream is hashed', async () => {
  const node = new PassThrough().end('header, body');
  node.read(8);
  const web = ReadableStream.from(['header, ', 'body']);
  const reader = web.getReader();
  await reader.read();
  reader.releaseLock();
  expect([await digestOf(node), await digestOf(web)]).toEqual(Array(2).fill(nodeSha256('body')));
});

test('a stream that its owner has used up or cancelled is refused', async () => {
  const [drained, cancelled] = [ReadableStream.from(CHUNKS), ReadableStream.from(CHUNKS)];
  await drained.pipeTo(new WritableStream());
  await cancelled.cancel();
  const ended = Readable.from(CHUNKS);
  await ended.toArray();
  for (const source of [drained, cancelled, ended, Readable.from(CHUNKS).destroy()])
    await expectRefusal(digestOf(source), SPENT);
});

test('a Node stream is refused if another reader takes its chunks, before the call or during it', async () => {
  const flowing = new PassThrough().resume();
  flowing.write('gone');
  await new Promise(setImmediate);
  await expectRefusal(digestOf(flowing), SHARED);

  const file = createReadStream(new URL(import.meta.url), { highWaterMark: 100 });
  const digest = digestOf(file);
  file.prependOnceListener('readable', () => file.read(10));
  await expectRefusal(digest, SHARED);
});

test('an object that is its own iterator, and starts again, can be hashed twice', async () => {
  const source = {
    [Symbol.iterator]() {
      return Object.assign(this, { rest: [...CHUNKS] });
    },
    next() {
      return { done: this.rest.length === 0, value: this.rest.shift() };
    },
  };
  expect([await digestOf(source), await digestOf(source)]).toEqual([WHOLE, WHOLE]);
});

test("a long file's stream gives its digest, wherever it ends around the change to longer reads", async () => {
  for (let chunks = 61; chunks <= 69; chunks++) {
    const bytes = pattern(chunks * 65_536 + 7);
    const stream = createReadStream(scratchFile(bytes));
    expect(await digestOf(stream)).toBe(createHash('sha256').update(bytes).digest('hex'));
    if (chunks > 66) expect(stream.readableHighWaterMark).toBeGreaterThan(65_536);
  }
});

test('a Node stream is refused if a pipe has had its start, and waits for its destination', async () => {
  const stream = Readable.from([pattern(10), pattern(20)]);
  const stalled = new Writable({ highWaterMark: 1, write() {} });
  stream.pipe(stalled);
  await once(stream, 'pause');
  await expectRefusal(digestOf(stream), SHARED);
});

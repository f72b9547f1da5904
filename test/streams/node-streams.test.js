// A Node stream is left as Node's own `pipeline` would leave it.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer as createHttpServer, request as httpRequest } from 'node:http';
import { connect, createServer } from 'node:net';
import { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { hashStream, sha256, toHex } from 'hashlanes';
import { Minipass } from 'minipass';
import older from 'readable-stream';
import { expect, onTestFinished, test } from 'vitest';
import { pattern } from '../support/bytes.js';
import { rejectionOf } from '../support/setups.js';

const nodeSha256 = (input) => createHash('sha256').update(input).digest('hex');

async function portOf(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections?.());
  return server.address().port;
}

test('a TCP server can reply with the digest of what it was sent', async () => {
  const server = createServer({ allowHalfOpen: true }, async (socket) =>
    socket.end(toHex(await hashStream(sha256, socket))),
  );
  const client = connect(await portOf(server), '127.0.0.1').end('a message');
  expect(await text(client)).toBe(nodeSha256('a message'));
});

test('an HTTP server can answer 413 after it has aborted', async () => {
  const server = createHttpServer(async (request, response) => {
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort() };
    await hashStream(sha256, request, options).catch(() => response.writeHead(413).end());
  });
  const upload = httpRequest({ host: '127.0.0.1', port: await portOf(server), method: 'POST' });
  upload.write(pattern(1000));
  const [response] = await once(upload, 'response');
  expect(response.statusCode).toBe(413);
  upload.destroy();
});

/** 200 chunks, and a destination that takes one only when it is told to. */
function slowPipe(options, Destination = Writable) {
  const state = { produced: 0, callbacks: [] };
  const chunk = pattern(65_536);
  const source = new Readable({
    read() {
      this.push(state.produced++ < 200 ? chunk : null);
    },
  });
  const destination = new Destination({ write: (_, __, done) => state.callbacks.push(done) });
  const digest = hashStream(sha256, source, options);
  source.pipe(destination);
  const expected = nodeSha256(Buffer.concat(Array(200).fill(chunk)));
  return { state, source, destination, digest, expected };
}

const settle = () => new Promise((resolve) => setTimeout(resolve, 50));

test.each([
  ["Node's Writable", Writable],
  ["readable-stream 3's", older.Writable],
])('a slow pipe of the same source keeps its backpressure: %s', async (_, Destination) => {
  const { state, digest, destination, expected } = slowPipe(undefined, Destination);
  await settle();
  expect(state.produced).toBeLessThan(6);
  while (!destination._writableState.finished) {
    state.callbacks.shift()?.();
    await new Promise(setImmediate);
    expect(destination.writableLength).toBeLessThan(4 * 65_536);
  }
  expect(toHex(await digest)).toBe(expected);
});

test.each([
  ['is destroyed', ({ destination }) => destination.destroy()],
  ['is unpiped', ({ source }) => source.unpipe()],
])('the hash goes on if that pipe %s', async (_, end) => {
  const pipe = slowPipe();
  await settle();
  end(pipe);
  expect(toHex(await pipe.digest)).toBe(pipe.expected);
});

test('a failure or an abort ends the wait for that pipe', async () => {
  const controller = new AbortController();
  const [failing, aborted] = [slowPipe(), slowPipe({ signal: controller.signal })];
  await settle();
  failing.source.destroy(new Error('broken'));
  controller.abort('enough');
  const outcomes = await Promise.all([failing.digest, aborted.digest].map(rejectionOf));
  expect(outcomes).toEqual([new Error('broken'), 'enough']);
});

test.each([
  ['readable-stream 3', older.PassThrough],
  ['Minipass', Minipass],
])('a stream of %s is hashed, unless it has an encoding', async (_, Stream) => {
  const bytes = Buffer.from(pattern(300));
  const hash = (options) => hashStream(sha256, new Stream(options).end(bytes));
  expect(toHex(await hash())).toBe(nodeSha256(bytes));
  await expect(hash({ encoding: 'utf8' })).rejects.toThrow('has the encoding utf8');
});

test('a response to http.get is hashed only if its status is 2xx', async () => {
  const server = createHttpServer((request, response) =>
    response.writeHead(Number(request.url.slice(1))).end('a page'),
  ).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  async function get(status) {
    const request = httpRequest(`http://127.0.0.1:${server.address().port}/${status}`).end();
    return (await once(request, 'response'))[0];
  }
  expect(toHex(await hashStream(sha256, await get(206)))).toBe(nodeSha256('a page'));
  for (const status of [302, 404]) {
    const response = await get(status);
    expect(await rejectionOf(hashStream(sha256, response))).toMatchObject({
      code: 'BAD_RESPONSE',
      message: expect.stringContaining(`status ${status}`),
    });
    expect(toHex(await hashStream(sha256, Readable.from(response)))).toBe(nodeSha256('a page'));
  }
});

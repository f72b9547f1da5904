// A Node stream is left as Node's own `pipeline` would leave it.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer as createHttpServer, request as httpRequest } from 'node:http';
import { connect, createServer } from 'node:net';
import { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { hashStream, sha256, toHex } from 'hashlanes';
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
function slowPipe(options) {
  const state = { produced: 0, callbacks: [] };
  const chunk = pattern(65_536);
  const source = new Readable({
    read() {
      this.push(state.produced++ < 200 ? chunk : null);
    },
  });
  const destination = new Writable({ write: (_, __, done) => state.callbacks.push(done) });
  const digest = hashStream(sha256, source, options);
  source.pipe(destination);
  const expected = nodeSha256(Buffer.concat(Array(200).fill(chunk)));
  return { state, source, destination, digest, expected };
}

const settle = () => new Promise((resolve) => setTimeout(resolve, 50));

test('a slow pipe of the same source keeps its backpressure', async () => {
  const { state, digest, destination, expected } = slowPipe();
  await settle();
  expect(state.produced).toBeLessThan(6);
  while (!destination.writableFinished) {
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

import { alreadyInUse, alreadySpent, badResponse, type Source } from './source.js';

interface Emitter {
  on(event: string, listener: (chunk: unknown) => void): unknown;
  removeListener(event: string, listener: (chunk: unknown) => void): unknown;
}

interface Destination extends Emitter {
  readonly writableNeedDrain?: boolean;
  /** Before its version 4, the package readable-stream tells it only here. */
  readonly _writableState?: { readonly needDrain?: boolean };
}

/** A `Readable` of Node's. Lookalikes from npm have only some of these. */
export interface NodeStream extends Emitter, AsyncIterable<unknown> {
  readonly readableFlowing?: boolean | null;
  readonly readableDidRead?: boolean;
  readonly readableEnded?: boolean;
  readonly readableEncoding?: string | null;
  readonly destroyed?: boolean;
  readonly errored?: unknown;
  /** Minipass's name for it. */
  readonly encoding?: unknown;
  /** Of a response to `http.get`. */
  readonly statusCode?: number | null;
  /** No public member tells where a stream is piped to, nor the encoding in readable-stream 3. */
  readonly _readableState?: {
    readonly pipes?: Destination | Destination[] | null;
    readonly encoding?: string | null;
  };
  listenerCount?(event: string): number;
  iterator?(options: { destroyOnReturn: boolean }): AsyncIterator<unknown>;
  destroy?(): void;
  read?(length: number): unknown;
}

const lengthOf = (chunk: unknown) => (chunk as { length?: number }).length ?? 1;

const ignore = () => {};

/** A file's stream spends most of its time between reads of 64 KiB. A long file gets longer ones. */
const LONG_FILE_CHUNKS = 64;
const LONG_READ_BYTES = 0x4_0000;

const isFileStream = (stream: NodeStream) => 'fd' in stream && 'bytesRead' in stream;

function checkGivesBytes(call: string, stream: NodeStream): void {
  const encoding = stream.readableEncoding ?? (stream._readableState ?? stream).encoding;
  if (typeof encoding !== 'string') return;
  throw new TypeError(
    `${call}: the stream has the encoding ${encoding}, so it gives text and not its bytes; open it without one`,
  );
}

function checkIsOk(call: string, { statusCode: status }: NodeStream): void {
  if (status && (status < 200 || status > 299)) throw badResponse(call, `has the status ${status}`);
}

/** A destination of the stream's `pipe` that can take no more for now. */
function fullDestinationOf(stream: NodeStream): Destination | undefined {
  const pipes = [stream._readableState?.pipes ?? []].flat();
  return pipes.find((one) => one.writableNeedDrain ?? one._writableState?.needDrain);
}

/** Resolves once that may have changed, or the stream has been destroyed. */
function untilDrained(stream: NodeStream, destination: Destination): Promise<void> {
  const events = [
    [destination, 'drain'],
    [destination, 'unpipe'],
    [destination, 'close'],
    [stream, 'close'],
  ] as const;
  return new Promise((resolve) => {
    function wake(): void {
      for (const [emitter, event] of events) emitter.removeListener(event, wake);
      resolve();
    }
    for (const [emitter, event] of events) emitter.on(event, wake);
  });
}

/** As Node's `pipeline` does it: a server's request lets go of its socket, which can still carry an answer. */
function destroy(stream: NodeStream): void {
  const message = stream as { httpVersionMajor?: number; method?: string | null; socket?: unknown };
  if (message.httpVersionMajor === 1 && message.method) message.socket = null;
  stream.destroy?.();
}

/**
 * Reads a stream through its iterator. A `pipe` or a 'data' listener may share it, since those see
 * every chunk that anyone reads. Another reader that takes chunks for itself is an error.
 */
export function nodeStreamSource(call: string, stream: NodeStream): Source {
  // One that failed is left to its iterator, which gives the error.
  if (stream.readableEnded || (stream.destroyed && !stream.errored)) throw alreadySpent(call);
  // A pipe that waits for its destination is not flowing just now, but has its listener.
  const isFlowingAway =
    stream.readableDidRead && (stream.readableFlowing || stream.listenerCount?.('data'));
  if (isFlowingAway || stream.listenerCount?.('readable')) throw alreadyInUse(call);

  // The iterator reports errors, but only while it listens. Unheard, one ends the process.
  stream.on('error', ignore);
  checkIsOk(call, stream);
  checkGivesBytes(call, stream);

  let missed = 0;
  const count = (chunk: unknown) => (missed += lengthOf(chunk));
  const isWatched = stream.readableFlowing !== undefined;
  if (isWatched) {
    stream.on('readable', ignore); // This keeps it from flowing, whatever is piped to it later.
    stream.on('data', count);
  }

  // The usual iterator destroys a stream at its end, though a duplex may still have a reply to send.
  const iterator = stream.iterator?.({ destroyOnReturn: false }) ?? stream[Symbol.asyncIterator]();
  let chunks = 0;
  return {
    async read() {
      // A pipe cannot pause a stream that is read like this, so we wait in its place.
      for (
        let full = fullDestinationOf(stream);
        full && !stream.destroyed;
        full = fullDestinationOf(stream)
      )
        await untilDrained(stream, full);
      // To ask for more than is buffered raises the stream's high-water mark. It gives null, unless the file has ended.
      const isLong = ++chunks === LONG_FILE_CHUNKS && isFileStream(stream);
      const rest = isLong && stream.read?.(LONG_READ_BYTES);
      const next = rest ? { done: false as const, value: rest } : await iterator.next();
      checkGivesBytes(call, stream);
      if (!next.done) missed -= lengthOf(next.value);
      else if (missed > 0) throw alreadyInUse(call);
      return next;
    },
    cancel() {
      destroy(stream); // The iterator would first wait for a pending read, which may never end.
      return iterator.return?.();
    },
    close() {
      stream.removeListener('data', count);
      stream.removeListener('readable', ignore);
    },
  };
}

import { alreadyInUse, alreadySpent } from './single-use.js';
import type { Source } from './types.js';

/** A `Readable` of Node's. Lookalikes from npm have only some of these. */
export interface NodeStream extends AsyncIterable<unknown> {
  readonly readableFlowing?: boolean | null;
  readonly readableDidRead?: boolean;
  readonly readableEnded?: boolean;
  readonly destroyed?: boolean;
  readonly errored?: unknown;
  on(event: string, listener: (chunk: unknown) => void): unknown;
  removeListener(event: string, listener: (chunk: unknown) => void): unknown;
  listenerCount?(event: string): number;
  destroy?(): void;
  read?(length: number): unknown;
}

const lengthOf = (chunk: unknown) => (chunk as { length?: number }).length ?? 1;

const ignore = () => {};

/** A file's stream spends most of its time between reads of 64 KiB. A long file gets longer ones. */
const LONG_FILE_CHUNKS = 64;
const LONG_READ_BYTES = 0x4_0000;

const isFileStream = (stream: NodeStream) => 'fd' in stream && 'bytesRead' in stream;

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

  let missed = 0;
  const count = (chunk: unknown) => (missed += lengthOf(chunk));
  const isWatched = stream.readableFlowing !== undefined;
  // The iterator reports errors, but only while it listens. Unheard, one ends the process.
  stream.on('error', ignore);
  if (isWatched) {
    stream.on('readable', ignore); // This keeps it from flowing, whatever is piped to it later.
    stream.on('data', count);
  }

  const iterator = stream[Symbol.asyncIterator]();
  let chunks = 0;
  return {
    async read() {
      // To ask for more than is buffered raises the stream's high-water mark. It gives null, unless the file has ended.
      const isLong = ++chunks === LONG_FILE_CHUNKS && isFileStream(stream);
      const rest = isLong && stream.read?.(LONG_READ_BYTES);
      const next = rest ? { done: false as const, value: rest } : await iterator.next();
      if (!next.done) missed -= lengthOf(next.value);
      else if (missed > 0) throw alreadyInUse(call);
      return next;
    },
    cancel() {
      stream.destroy?.(); // The iterator would first wait for a pending read, which may never end.
      return iterator.return?.();
    },
    close() {
      stream.removeListener('data', count);
      stream.removeListener('readable', ignore);
    },
  };
}

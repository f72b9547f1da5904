import { MISREPORTS_BLOB_SIZES } from '#platform';
import { ownIteratorSource } from './iterator-source.js';
import type { Source } from './types.js';
import { readerSource } from './web-stream-source.js';

const PIECE_BYTES = 0x10_0000;

/** Node's `openAsBlob` gives a file's size modulo 4 GiB. If it is right, what follows it is the mark. */
async function isSizeRight(blob: Blob): Promise<boolean> {
  const mark = `${Math.random()}${Math.random()}`;
  return (await new Blob([blob, mark]).slice(blob.size, blob.size + mark.length).text()) === mark;
}

/**
 * A large Blob is read in slices, one ahead of the hash. Its stream would take all of it into memory
 * at once: a file in WebKit, and each part that is in memory in Node.
 */
async function* slicesOf(blob: Blob): AsyncGenerator<unknown> {
  if (MISREPORTS_BLOB_SIZES && 'stream' in blob && !(await isSizeRight(blob)))
    return yield* blob.stream();
  const readAt = (at: number) => blob.slice(at, at + PIECE_BYTES).arrayBuffer();
  let reading = readAt(0);
  for (let at = PIECE_BYTES; at < blob.size; at += PIECE_BYTES) {
    const piece = await reading;
    reading = readAt(at);
    reading.catch(() => {}); // It is awaited in its turn, unless the call fails first.
    yield piece;
  }
  yield reading;
}

export function blobSource(call: string, blob: Blob): Source {
  const { size } = blob;
  const [hasStream, hasArrayBuffer] = [blob.stream, blob.arrayBuffer].map(
    (method) => typeof method === 'function',
  );
  if (!hasStream && !hasArrayBuffer) {
    throw new TypeError(
      `${call}: the source is a Blob with neither stream() nor arrayBuffer(), as in jsdom; pass its bytes, or a Blob of node:buffer`,
    );
  }
  // A stream also gets to the end of what claims to be small, or like a pipe in Bun, to be endless.
  const isStreamed = hasStream && (size <= PIECE_BYTES || size === Infinity || !hasArrayBuffer);
  const source = isStreamed
    ? readerSource(blob.stream().getReader())
    : ownIteratorSource(slicesOf(blob));
  return { ...source, size: size < Infinity ? size : undefined };
}

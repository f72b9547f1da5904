import { MISREPORTS_BLOB_SIZES, readBlob } from '#platform';
import { fileChanged } from '../../common/errors.js';
import { ownIteratorSource } from './iterator.js';
import type { Source } from './source.js';
import { readerSource } from './web-stream.js';

const MAX_STREAMED_BYTES = 0x10_0000;

/**
 * Node's `openAsBlob` gives a file's size modulo 4 GiB. To find out, this appends some random text
 * and reads at the claimed size: that gives the text back only if the Blob really ends there.
 */
export async function hasRightSize(blob: Blob): Promise<boolean> {
  if (blob.size === Infinity) return false;
  if (!MISREPORTS_BLOB_SIZES || !('stream' in blob)) return true;
  const mark = `${Math.random()}${Math.random()}`;
  return (await new Blob([blob, mark]).slice(blob.size, blob.size + mark.length).text()) === mark;
}

/**
 * A large Blob is read in the platform's way. Its own stream may take all of it into memory at
 * once: a file in WebKit, and each part that is in memory in Node.
 */
async function* chunksOf(blob: Blob): AsyncGenerator<unknown> {
  yield* (await hasRightSize(blob)) ? readBlob(blob, 0, blob.size) : blob.stream();
}

/** Firefox reads a file that has changed since it was picked, and keeps its old `size`. */
function checkingSize(source: Source, size: number): Source {
  let length = 0;
  return {
    ...source,
    async read() {
      const next = await source.read();
      if (!next.done) length += (next.value as Uint8Array).length;
      const isTooLong = length > size && !MISREPORTS_BLOB_SIZES;
      if (isTooLong || (next.done && length < size)) throw fileChanged();
      return next;
    },
  };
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
  const isStreamed =
    hasStream && (size <= MAX_STREAMED_BYTES || size === Infinity || !hasArrayBuffer);
  const source = isStreamed
    ? readerSource(blob.stream().getReader())
    : ownIteratorSource(chunksOf(blob));
  return size < Infinity ? { ...checkingSize(source, size), size } : source;
}

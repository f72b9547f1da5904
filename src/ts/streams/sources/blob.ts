import { MISREPORTS_BLOB_SIZES, readBlob } from '#platform';
import { fileChanged, throwUnreadable } from '../../common/errors.js';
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
  const end = new Blob([blob, mark]).slice(blob.size, blob.size + mark.length);
  return (await end.text().catch(throwUnreadable)) === mark;
}

/**
 * A large Blob is read in the platform's way. Its own stream may take all of it into memory at
 * once: a file in WebKit, and each part that is in memory in Node.
 */
async function* chunksOf(blob: Blob): AsyncGenerator<unknown> {
  yield* (await hasRightSize(blob)) ? readBlob(blob, 0, blob.size) : blob.stream();
}

function open(blob: Blob): Source {
  const { size } = blob;
  // A stream also gets to the end of what claims to be small, or like a pipe in Bun, to be endless.
  const suitsStream = size <= MAX_STREAMED_BYTES || size === Infinity || !blob.arrayBuffer;
  return suitsStream && typeof blob.stream === 'function'
    ? readerSource(blob.stream().getReader())
    : ownIteratorSource(chunksOf(blob));
}

/** Touches the Blob only once it is read, since even its `size` may cost a browser a trip to the disk. */
export function blobSource(call: string, blob: Blob): Source {
  if (typeof blob.stream !== 'function' && typeof blob.arrayBuffer !== 'function') {
    throw new TypeError(
      `${call}: the source is a Blob with neither stream() nor arrayBuffer(), as in jsdom; pass its bytes, or a Blob of node:buffer`,
    );
  }
  let source: Source | undefined;
  let length = 0;
  async function readNext() {
    source ??= open(blob);
    return source.read();
  }
  return {
    get size() {
      return blob.size < Infinity ? blob.size : undefined;
    },
    async read() {
      const next = await readNext().catch(throwUnreadable);
      if (!next.done) length += (next.value as Uint8Array).length;
      // Firefox reads a file that has changed since it was picked, and keeps its old `size`.
      const isTooLong = length > blob.size && !MISREPORTS_BLOB_SIZES;
      if (isTooLong || (next.done && length < (this.size ?? 0))) throw fileChanged();
      return next;
    },
    cancel: (reason) => source?.cancel(reason),
    close: () => source?.close?.(),
  };
}

import type { Bytes } from '../../common/bytes.js';
import { fileChanged } from '../../common/errors.js';
import { isJavaScriptCore } from '../engine.js';

const SLICE_BYTES = 0x10_0000;

/** Frees a buffer now, where the engine can. Left to the collector, a hundred megabytes would pile up. */
function release(buffer: ArrayBuffer): void {
  (buffer as { transfer?(length: number): unknown }).transfer?.(0);
}

/** The bytes of a Blob from `start` to `end`, in slices. The next one is read while this one is used. */
export async function* slicesOf(
  blob: Blob,
  start: number,
  end: number,
): AsyncGenerator<Uint8Array> {
  function readAt(at: number): Promise<ArrayBuffer> {
    const reading = blob.slice(at, Math.min(at + SLICE_BYTES, end)).arrayBuffer();
    reading.catch(() => {}); // The read is awaited in its turn, unless the work stops first.
    return reading;
  }
  for (let at = start, reading = readAt(at); at < end; at += SLICE_BYTES) {
    const slice = await reading;
    // Chromium refuses to read a file that has changed. Firefox and Bun give what is left of it.
    if (slice.byteLength !== Math.min(SLICE_BYTES, end - at)) throw fileChanged();
    if (at + SLICE_BYTES < end) reading = readAt(at + SLICE_BYTES);
    yield new Uint8Array(slice);
    release(slice);
  }
}

function byteReaderOf(blob: Blob): ReadableStreamBYOBReader | undefined {
  try {
    return blob.stream().getReader({ mode: 'byob' });
  } catch {
    return undefined;
  }
}

/**
 * The readers with a read under way. After a stream's last byte, Chromium no longer holds on to its
 * reader. If that is collected before the end is reported, the read never settles.
 */
const busyReaders = /* @__PURE__ */ new Set<ReadableStreamBYOBReader>();

async function readInto(reader: ReadableStreamBYOBReader, room: Bytes) {
  busyReaders.add(reader);
  try {
    return await reader.read(room);
  } finally {
    busyReaders.delete(reader);
  }
}

/**
 * `slicesOf` from one stream, into one buffer. Chromium takes milliseconds to begin each read of a
 * file, so a stream is several times as fast. WebKit's stream would load the whole range at once.
 */
export async function* streamedSlicesOf(
  blob: Blob,
  start: number,
  end: number,
): AsyncGenerator<Uint8Array> {
  // Firefox shows that a file has grown only in a stream of the file itself.
  const range = end - start === blob.size ? blob : blob.slice(start, end);
  const reader = isJavaScriptCore() ? undefined : byteReaderOf(range);
  if (!reader) return yield* slicesOf(blob, start, end);
  let buffer = new ArrayBuffer(SLICE_BYTES);
  try {
    for (let at = start; at < end; at += SLICE_BYTES) {
      const length = Math.min(SLICE_BYTES, end - at);
      for (let filled = 0; filled < length; ) {
        const room = new Uint8Array(buffer, filled, length - filled);
        const { done, value } = await readInto(reader, room);
        if (done) throw fileChanged();
        buffer = value.buffer; // A read moves the memory to a new object.
        filled += value.length;
      }
      // A browser may tell only at the stream's end that the file changed.
      if (at + length === end && !(await readInto(reader, new Uint8Array(1))).done)
        throw fileChanged();
      yield new Uint8Array(buffer, 0, length);
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

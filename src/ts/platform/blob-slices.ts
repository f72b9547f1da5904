import { fileChanged } from '../common/errors.js';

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
    reading.catch(() => {}); // It is awaited in its turn, unless the work stops first.
    return reading;
  }
  for (let at = start, reading = readAt(at); at < end; at += SLICE_BYTES) {
    const slice = await reading;
    // A browser refuses to read a file that has changed. Bun gives what is left of it.
    if (slice.byteLength !== Math.min(SLICE_BYTES, end - at)) throw fileChanged();
    if (at + SLICE_BYTES < end) reading = readAt(at + SLICE_BYTES);
    yield new Uint8Array(slice);
    release(slice);
  }
}

// A worker's reading of whole Blobs. Each read waits long for the browser's own process, so all those of a
// batch begin at once.
import { isFirefox } from '../engine.js';
import type { PostedFile, WholeFileReader } from '../types.js';

/** Firefox reads a file that has changed since it was picked, and keeps its old `size`. */
async function bytesOf(blob: Blob): Promise<Uint8Array> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  if (bytes.length !== blob.size) throw new Error('it has changed');
  return bytes;
}

/** Reads the Blobs as one, which takes Chromium a quarter less time. If one of them fails, each is read alone. */
function joinedReads(blobs: Blob[]): Promise<Uint8Array>[] {
  const joined = bytesOf(new Blob(blobs));
  let end = 0;
  return blobs.map((blob) => {
    const start = end;
    end += blob.size;
    return joined.then(
      (bytes) => bytes.subarray(start, start + blob.size),
      () => bytesOf(blob),
    );
  });
}

/** Few enough that the first are hashed while the others are being read. */
const JOINED_BLOBS = 16;

/** The calling thread knows a Blob's size, and sends none that is too long. */
export function* readWholeFiles(
  files: readonly PostedFile[],
  _maxBytes: number,
): Generator<WholeFileReader> {
  const reads = [];
  for (let at = 0; at < files.length; at += JOINED_BLOBS) {
    const blobs = files.slice(at, at + JOINED_BLOBS) as Blob[];
    // In Firefox, one file that has grown and one that has shrunk would pass for unchanged together.
    reads.push(...(isFirefox() ? blobs.map(bytesOf) : joinedReads(blobs)));
  }
  Promise.allSettled(reads); // The job may end before it comes to one that fails.
  for (const read of reads) yield { hasEnded: true, read: () => read };
}

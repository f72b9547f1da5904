// A worker's reading of whole Blobs. Each read waits long for the browser's own process, so all those of a
// batch begin at once.
import { isFirefox } from './engine.js';
import type { PostedFile, WholeFileReader } from './types.js';

/** Firefox reads a file that has changed since it was picked, and keeps its old `size`. */
async function bytesOf(blob: Blob): Promise<Uint8Array> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  if (bytes.length !== blob.size) throw new Error('it has changed');
  return bytes;
}

/** Reads the Blobs as one, which takes Chromium a tenth less time. If one of them fails, each is read alone. */
function joinedReads(blobs: readonly Blob[]): Promise<Uint8Array>[] {
  const joined = bytesOf(new Blob([...blobs]));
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

export function* readWholeFiles(
  files: readonly PostedFile[],
  maxBytes: number,
): Generator<WholeFileReader> {
  const isSmall = (blob: Blob) => blob.size <= maxBytes;
  const small = (files as Blob[]).filter(isSmall);
  // In Firefox, one file that has grown and one that has shrunk would pass for unchanged together.
  const reads = isFirefox() ? small.map(bytesOf) : joinedReads(small);
  Promise.allSettled(reads); // The job may end before it comes to one that fails.
  for (const blob of files as Blob[]) {
    const read = isSmall(blob) ? reads.shift() : undefined;
    yield { hasEnded: true, read: () => read ?? Promise.reject(new Error('it is too large')) };
  }
}

// Chooses who reads and hashes one file.
import { canPostBlob, isFile } from '#platform';
import { wrongType } from '../../common/errors.js';
import type { OpenFile } from '../../platform/types.js';
import { sinkFor } from '../choose-sink.js';
import { hashRange, MIN_WORKER_BYTES } from '../pipeline/hash-range.js';
import type { Progress } from '../progress.js';
import { pump } from '../pump/pump.js';
import { blobSource } from '../sources/blob.js';
import { isBlob, refuseFileSystemHandle } from '../sources/open-source.js';
import type { Source } from '../sources/source.js';
import type { Targets } from '../targets.js';
import { fileSource } from './file-source.js';
import { hashOpenFile } from './hash-open-file.js';
import { endsAtSize, withBlob, withFile } from './open-files.js';

export function checkFile(call: string, file: unknown): void {
  if (isBlob(file) || isFile(file)) return;
  refuseFileSystemHandle(call, file);
  const expected = 'a File or Blob, or where there is a file system a path, URL or FileHandle';
  throw wrongType(call, 'file', expected, file);
}

/** Gives the targets all of a file that has passed `checkFile`. */
export function feedFile(
  call: string,
  targets: Targets,
  file: unknown,
  progress: Progress,
): Promise<void> {
  /** Reads a small file or a pipe on this thread. The first MiB is hashed here, and the rest may go to workers. */
  function readHere(source: Source): Promise<void> {
    targets.preferPlatform(source.size);
    return pump(call, source, sinkFor(call, targets, MIN_WORKER_BYTES), progress);
  }

  function feedBlob(blob: Blob): Promise<void> {
    if (blob.size <= MIN_WORKER_BYTES || !canPostBlob(blob))
      return readHere(blobSource(call, blob));
    progress.expect(blob.size);
    return hashRange(call, targets.states, { file: blob, start: 0, end: blob.size }, progress);
  }

  async function feedOpenFile(opened: OpenFile): Promise<void> {
    const { size = 0 } = opened;
    if (size <= MIN_WORKER_BYTES || !(await endsAtSize(opened)))
      return readHere(fileSource(call, opened));
    progress.expect(size);
    await hashOpenFile(call, targets, opened, [0, size], progress);
    opened.checkUnchanged();
  }

  return isBlob(file)
    ? withBlob(file, progress, () => feedBlob(file))
    : withFile(file, progress, feedOpenFile);
}

import { canPostBlob, isFile } from '#platform';
import type { Bytes } from '../common/bytes.js';
import { wrongType } from '../common/errors.js';
import type { Hash, OptionsArgument } from '../hashers/types.js';
import type { OpenFile } from '../platform/types.js';
import { sinkFor } from './choose-sink.js';
import { fileSource } from './files/file-source.js';
import { hashOpenFile } from './files/hash-open-file.js';
import { endsAtSize, withFile } from './files/open-files.js';
import { readStreamOptions, type StreamOptions } from './options.js';
import { hashRange, MIN_WORKER_BYTES } from './pipeline/hash-range.js';
import { Progress } from './progress.js';
import { pump } from './pump/pump.js';
import { blobSource } from './sources/blob.js';
import { isBlob } from './sources/open-source.js';
import type { Source } from './sources/source.js';
import { type Digests, type HashTargets, Targets } from './targets.js';

/** A `FileHandle` of `node:fs/promises`. */
export interface FileHandleLike {
  /** The file's descriptor. */
  readonly fd: number;
  /** Node's `filehandle.stat`. */
  stat(): Promise<unknown>;
  /** Node's `filehandle.readFile`. */
  readFile(): Promise<unknown>;
}

/** A `File` or `Blob`; and in Node, Deno and Bun a path, a `file:` URL or a `FileHandle`. */
export type FileSource = Blob | string | URL | FileHandleLike;

const CALL = 'hashFile';

/** Reads a small file, a pipe or a Blob on this thread. The first MiB is hashed here, and the rest may go to workers. */
function readHere(targets: Targets, source: Source, progress: Progress): Promise<void> {
  targets.preferNative(source.size);
  return pump(CALL, source, sinkFor(CALL, targets, MIN_WORKER_BYTES), progress);
}

function hashBlob(targets: Targets, blob: Blob, progress: Progress): Promise<void> {
  if (blob.size <= MIN_WORKER_BYTES || !canPostBlob(blob))
    return readHere(targets, blobSource(CALL, blob), progress);
  progress.expect(blob.size);
  return hashRange(CALL, targets.states, { file: blob, start: 0, end: blob.size }, progress);
}

async function hashWhole(targets: Targets, file: OpenFile, progress: Progress): Promise<void> {
  const { size = 0 } = file;
  if (size <= MIN_WORKER_BYTES || !(await endsAtSize(file)))
    return readHere(targets, fileSource(CALL, file), progress);
  progress.expect(size);
  await hashOpenFile(CALL, targets, file, [0, size], progress);
  file.checkUnchanged();
}

/**
 * Hashes a whole file without holding up the calling thread. BLAKE3, KangarooTwelve and ParallelHash
 * use all of the pool's workers. Several hashes run side by side. A hasher is finished afterwards.
 * A file that changes meanwhile rejects with `FILE_CHANGED`. For a `File`, that is up to the browser:
 * Chromium rejects with its own error, and Firefox only if it gives more or fewer bytes than `size`.
 *
 * @example
 * const digest = await hashFile(blake3, 'disk.iso', { signal, onProgress });
 * const [etag, checksum] = await hashFile([md5, sha256], file);
 */
export function hashFile<const Hashes extends HashTargets>(
  hashes: Hashes,
  file: FileSource,
  options?: StreamOptions,
): Promise<Digests<Hashes>>;
/**
 * Hashes a whole file with one hash. A string is a path. The hash's own
 * options, such as `key`, go in `options`.
 */
export function hashFile<Options>(
  hash: Hash<Options>,
  file: FileSource,
  ...options: OptionsArgument<NoInfer<Options> & StreamOptions>
): Promise<Bytes>;
export async function hashFile(
  target: unknown,
  file: unknown,
  options?: unknown,
  extra?: unknown,
): Promise<unknown> {
  const given = readStreamOptions(CALL, target, options, extra);
  if (!isBlob(file) && !isFile(file))
    throw wrongType(
      CALL,
      'file',
      'a File or Blob, or where there is a file system a path, URL or FileHandle',
      file,
    );

  const targets = Targets.open(CALL, target, given);
  const progress = new Progress(given);
  try {
    if (isBlob(file)) await hashBlob(targets, file, progress);
    else await withFile(file, progress, (opened) => hashWhole(targets, opened, progress));
    progress.finish();
    return targets.digests();
  } finally {
    progress.close();
    targets.close();
  }
}

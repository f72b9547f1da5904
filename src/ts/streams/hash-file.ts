import { canPostBlob, isFile } from '#platform';
import type { Bytes } from '../common/bytes.js';
import { wrongType } from '../common/errors.js';
import type { HashState } from '../hashes/state.js';
import type { Hash, OptionsArgument } from '../hashes/types.js';
import type { OpenFile } from '../platform/types.js';
import { fileSource } from './files/file-source.js';
import { endsAtSize, withFile } from './files/open-files.js';
import { readStreamOptions, type StreamOptions } from './options.js';
import { hashRange, MIN_WORKER_BYTES } from './pipeline/hash-range.js';
import { PoolSink } from './pipeline/pool-sink.js';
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

/** For what workers cannot read themselves: this thread reads it, and hashes only its start. */
function readHere(states: readonly HashState[], source: Source, progress: Progress): Promise<void> {
  return pump(CALL, source, new PoolSink(CALL, states, MIN_WORKER_BYTES), progress);
}

function readBlob(states: readonly HashState[], blob: Blob, progress: Progress): Promise<void> {
  if (blob.size <= MIN_WORKER_BYTES || !canPostBlob(blob))
    return readHere(states, blobSource(CALL, blob), progress);
  progress.expect(blob.size);
  return hashRange(CALL, states, { file: blob, start: 0, end: blob.size }, progress);
}

async function readFile(
  states: readonly HashState[],
  file: OpenFile,
  progress: Progress,
): Promise<void> {
  const { size = 0, descriptor } = file;
  if (size <= MIN_WORKER_BYTES || !(await endsAtSize(file)))
    return readHere(states, fileSource(CALL, file), progress);
  progress.expect(size);
  await hashRange(CALL, states, { file: descriptor, start: 0, end: size }, progress);
  file.checkUnchanged();
}

/**
 * Hashes a whole file on the pool's workers, which read it themselves. BLAKE3, KangarooTwelve and
 * ParallelHash use all of them. Several hashes share one reading. A hasher is finished afterwards.
 * A file that changes meanwhile rejects with `FILE_CHANGED`. For a `File`, that is up to the browser:
 * Chromium rejects with its own error, and Firefox only if the file has shrunk.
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
 * Hashes a whole file with one hash, on the pool's workers. A string is a path. The hash's own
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
    if (isBlob(file)) await readBlob(targets.states, file, progress);
    else await withFile(file, progress, (opened) => readFile(targets.states, opened, progress));
    progress.finish();
    return targets.digests();
  } finally {
    progress.close();
    targets.close();
  }
}

import type { Bytes } from '../common/bytes.js';
import type { Hash, OptionsArgument } from '../hashers/types.js';
import { checkFile, feedFile } from './files/feed-file.js';
import { readStreamOptions, type StreamOptions } from './options.js';
import { Progress } from './progress.js';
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

/**
 * Hashes a whole file without holding up the calling thread. BLAKE3, KangarooTwelve and ParallelHash
 * use all of the pool's workers. Several hashes run side by side. A hasher is finished afterwards.
 * A file that changes meanwhile rejects with `FILE_CHANGED`, and a `File` that the browser cannot
 * read with `FILE_UNREADABLE`. For many files, `hashFiles` is faster.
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
  checkFile(CALL, file);
  const targets = Targets.open(CALL, target, given);
  const progress = new Progress(given);
  try {
    await feedFile(CALL, targets, file, progress);
    progress.finish();
    return targets.digests();
  } finally {
    progress.close();
    targets.close();
  }
}

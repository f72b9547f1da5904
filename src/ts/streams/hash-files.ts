import type { Bytes } from '../common/bytes.js';
import { wrongType } from '../common/errors.js';
import { Wake } from '../common/queue.js';
import type { Hash, OptionsArgument, PlainHash } from '../hashers/types.js';
import { FileQueue } from './files/file-queue.js';
import type { FileSource } from './hash-file.js';
import { readStreamOptions, type StreamOptions } from './options.js';
import { Progress, stopperFor } from './progress.js';
import { isSliceOver, nextSlice } from './pump/pacer.js';
import { isBlob } from './sources/open-source.js';
import { type Digests, Targets } from './targets.js';

/** One file of `hashFiles`. It has either `digests` or an `error`. */
export type HashedFile<File = FileSource, Result = Bytes> =
  | {
      /** The item as it was given. */
      readonly file: File;
      /** One digest, or an array of them if an array of hashes was given. */
      readonly digests: Result;
      /** Never present beside `digests`. */
      readonly error?: undefined;
    }
  | {
      /** The item as it was given. */
      readonly file: File;
      /** Never present beside `error`. */
      readonly digests?: undefined;
      /** What `hashFile` would have rejected with. */
      readonly error: Error;
    };

const CALL = 'hashFiles';

type Files = Iterable<unknown> | AsyncIterable<unknown>;

function checkFiles(files: unknown): Files {
  // A string is iterable too, but its characters are no files.
  if (
    typeof files === 'object' &&
    (Symbol.iterator in Object(files) || Symbol.asyncIterator in Object(files))
  )
    return files as Files;
  throw wrongType(CALL, 'files', 'an iterable of files, such as an array or a FileList', files);
}

/** Only a list of Blobs tells its size without being used up or opened. */
async function sizeOf(files: Files, progress: Progress): Promise<number | undefined> {
  if (!('length' in files)) return undefined;
  let size = 0;
  for (const file of files as Iterable<unknown>) {
    if (!isBlob(file)) return undefined;
    // Chromium asks the disk for each size, and blocks meanwhile.
    if (isSliceOver()) await progress.wait(nextSlice);
    size += file.size;
  }
  return size;
}

/**
 * Hashes many files on the pool's workers, and gives the results in the order of `files`. A file that
 * cannot be hashed has an `error`, and the loop goes on. `files` is read at most 1,000 ahead of the
 * loop, and leaving the loop stops the work.
 *
 * @example
 * for await (const { file, digests, error } of hashFiles([md5, sha256], input.files)) show(file, error ?? digests);
 */
export function hashFiles<const Hashes extends readonly PlainHash[], File extends FileSource>(
  hashes: Hashes,
  files: Iterable<File> | AsyncIterable<File>,
  options?: StreamOptions,
): AsyncGenerator<HashedFile<File, Digests<Hashes>>, void>;
/** Hashes many files with one hash. The hash's own options, such as `key`, go in `options`. */
export function hashFiles<Options, File extends FileSource>(
  hash: Hash<Options>,
  files: Iterable<File> | AsyncIterable<File>,
  ...options: OptionsArgument<NoInfer<Options> & StreamOptions>
): AsyncGenerator<HashedFile<File>, void>;
export async function* hashFiles(
  target: unknown,
  source: unknown,
  options?: unknown,
  extra?: unknown,
): AsyncGenerator<HashedFile<unknown, unknown>, void> {
  const given = readStreamOptions(CALL, target, options, extra);
  const files = checkFiles(source);
  const blank = Targets.open(CALL, target, given, 'hashes');
  const { stopper, unwatch } = stopperFor(given.signal);
  const { signal } = stopper;
  const progress = new Progress({ ...given, signal });
  const [adder, taker] = [new Wake(), new Wake()];
  const queue = new FileQueue(CALL, blank, progress, stopper, taker.wake);
  const { entries } = queue;

  let hasEnded = false;
  async function addAll(): Promise<void> {
    for await (const file of files) {
      if (signal.aborted) return;
      queue.add(file);
      if (queue.isFull) await adder.next();
      else if (isSliceOver()) await nextSlice();
      if (signal.aborted) return;
    }
  }

  try {
    progress.throwIfAborted();
    if (given.onProgress) progress.expect(await sizeOf(files, progress));
    const adding = addAll().finally(() => {
      hasEnded = true;
      taker.wake();
    });
    adding.catch(() => {}); // The files before a failure come first.
    while (entries.length > 0 || !hasEnded) {
      const { file, outcome } = entries[0] ?? {};
      if (outcome) {
        progress.throwIfAborted();
        entries.shift();
        if (queue.hasRoomForBatch) adder.wake();
        yield { file, ...outcome };
      } else await progress.wait(() => taker.next());
    }
    await adding;
    progress.finish();
  } finally {
    stopper.abort();
    adder.wake();
    await queue.settled();
    unwatch?.();
    progress.close();
    blank.close();
  }
}

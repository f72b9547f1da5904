import { readInteger } from '../common/options.js';
import type { Hash, PlainHash } from '../hashers/types.js';
import type { FileSource } from './hash-file.js';
import { readStreamOptions, type StreamOptions } from './options.js';
import { addParts } from './parts/add-parts.js';
import { type HashedPart, PartQueue } from './parts/part-queue.js';
import { Progress, stopperFor } from './progress.js';
import type { StreamSource } from './sources/open-source.js';
import { type Digests, Targets } from './targets.js';

/** Options of `hashParts`. */
export interface PartsOptions extends StreamOptions {
  /** The length in bytes of every part but the last. */
  partSize: number;
  /**
   * The index of the part to begin with, to resume an upload. Indexes, offsets and progress stay those
   * of the whole source. A file's earlier parts are not read. Default: 0.
   */
  firstPart?: number | undefined;
}

/**
 * Hashes a file or a stream in parts of one size, as a multipart upload needs. Several parts are
 * hashed at a time, a few ahead of the loop that takes them, and they come in order. An empty source
 * has one empty part. A string is a path.
 *
 * @example
 * for await (const { offset, length, digests } of hashParts([md5, crc32c], file, { partSize }))
 *   await upload(file.slice(offset, offset + length), digests);
 */
export function hashParts<const Hashes extends readonly PlainHash[]>(
  hashes: Hashes,
  source: FileSource | StreamSource,
  options: PartsOptions,
): AsyncGenerator<HashedPart<Digests<Hashes>>, void>;
/**
 * Hashes a file or a stream in parts of one size, with one hash. A string is a path. The hash's own
 * options, such as `key`, go in `options`.
 */
export function hashParts<Options>(
  hash: Hash<Options>,
  source: FileSource | StreamSource,
  options: NoInfer<Options> & PartsOptions,
): AsyncGenerator<HashedPart, void>;
export async function* hashParts(
  target: unknown,
  source: unknown,
  options: unknown,
  extra?: unknown,
): AsyncGenerator<HashedPart<unknown>, void> {
  const call = 'hashParts';
  const given = readStreamOptions(call, target, options, extra, ['partSize', 'firstPart']);
  const partSize = readInteger(call, 'partSize', given.partSize, [1, Number.MAX_SAFE_INTEGER]);
  const { signal, firstPart: first = 0 } = given;
  const firstPart = readInteger(call, 'firstPart', first, [0, Number.MAX_SAFE_INTEGER]);
  const blank = Targets.open(call, target, given, 'hashes');

  const { stopper, unwatch } = stopperFor(signal);
  const progress = new Progress({ ...given, signal: stopper.signal });
  const queue = new PartQueue();
  const cutting = { call, partSize, firstPart, queue, progress, newTargets: () => blank.clone() };
  const adding = addParts(cutting, source).finally(() => queue.end());
  adding.catch(() => {}); // The parts before a failure come first.
  try {
    for (let part = await queue.take(); part; part = await queue.take()) {
      if (signal?.aborted) throw signal.reason;
      yield part;
    }
    await adding;
    progress.finish();
  } catch (error) {
    throw signal?.aborted ? signal.reason : error;
  } finally {
    stopper.abort();
    await Promise.allSettled([adding, queue.settled()]);
    unwatch?.();
    progress.close();
    blank.close();
  }
}

import { canPostBlob, isFile } from '#platform';
import { refuseExtra } from '../common/arguments.js';
import { allocate, wipe } from '../common/bytes.js';
import { fileChanged } from '../common/errors.js';
import { readInteger } from '../common/options.js';
import type { Hash, PlainHash } from '../hashes/types.js';
import type { FileRange, OpenFile } from '../platform/types.js';
import { watchAbort } from '../pool/abort.js';
import { endsAtSize, fileSource, PIECE_BYTES } from './file-source.js';
import type { FileSource } from './hash-file.js';
import { hashRange, MIN_WORKER_BYTES } from './hash-range.js';
import { ownIteratorSource } from './iterator-source.js';
import { withFile } from './open-files.js';
import { type AnyPart, type HashedPart, PartQueue } from './part-queue.js';
import { type PartsJob, PartsSink } from './parts-sink.js';
import {
  Progress,
  readStreamOptions,
  STREAM_OPTION_NAMES,
  type StreamOptions,
} from './progress.js';
import { pump } from './pump.js';
import { isBlob, openSource, type StreamSource } from './source.js';
import { type Digests, readTargetOptions, Targets } from './targets.js';

/** Options of `hashParts`. */
export interface PartsOptions extends StreamOptions {
  /** The length in bytes of every part but the last. */
  partSize: number;
}

/** Lends the file to `use`, and rejects if it is not the same file all the while. */
type Reopen = <Result>(use: (file: OpenFile) => Promise<Result>) => Promise<Result>;

/** Lends it in the form that a worker reads. */
type WithRanges = (use: (file: FileRange['file']) => Promise<void>) => Promise<void>;

/** Has workers read and hash several parts at a time. */
async function addRanges(job: PartsJob, size: number, withRanges: WithRanges): Promise<void> {
  const { call, partSize, queue, progress } = job;
  async function hashPart(index: number, start: number, end: number): Promise<AnyPart> {
    const targets = job.newTargets();
    try {
      await withRanges((file) => hashRange(call, targets.states, { file, start, end }, progress));
      return { index, offset: start, length: end - start, digests: targets.digests() };
    } finally {
      targets.close();
    }
  }
  progress.expect(size);
  for (let index = 0; index * partSize < size; index++) {
    while (queue.isFull) await progress.wait(() => queue.nextTaken());
    queue.add(hashPart(index, index * partSize, Math.min((index + 1) * partSize, size)));
  }
}

/** For parts that are too small for a worker: the calling thread reads the file. */
async function* piecesOf(call: string, size: number, reopen: Reopen): AsyncGenerator<Uint8Array> {
  const room = allocate(call, Math.min(size, PIECE_BYTES));
  try {
    for (let at = 0; at < size; ) {
      const length = await reopen((file) => file.read(room, at));
      if (length === 0) throw fileChanged();
      at += length;
      yield room.subarray(0, length);
    }
  } finally {
    wipe(room);
  }
}

/** A file is opened for each part or piece, so that a slow consumer holds no descriptor that another call waits for. */
async function addFile(job: PartsJob, source: unknown): Promise<void> {
  const { call, partSize, progress } = job;
  const first = await withFile(source, progress, async (file, leaveTurn) => {
    if (await endsAtSize(file)) return { size: file.size as number, stamp: file.descriptor.stamp };
    leaveTurn(); // It cannot be opened again, so it stays open while the consumer takes its time.
    await pump(call, fileSource(call, file), new PartsSink(job), progress);
    return undefined;
  });
  if (!first) return;
  const { size, stamp } = first;
  const reopen: Reopen = (use) =>
    withFile(source, progress, async (file) => {
      if (file.descriptor.stamp !== stamp) throw fileChanged();
      const result = await use(file);
      file.checkUnchanged();
      return result;
    });
  if (Math.min(size, partSize) >= MIN_WORKER_BYTES)
    return addRanges(job, size, (use) => reopen(({ descriptor }) => use(descriptor)));
  const pieces = { ...ownIteratorSource(piecesOf(call, size, reopen)), size };
  return pump(call, pieces, new PartsSink(job), progress);
}

async function addAll(job: PartsJob, source: unknown): Promise<void> {
  const { call, partSize, progress } = job;
  if (isFile(source)) return addFile(job, source);
  if (typeof source === 'string')
    throw new TypeError(
      `${call}: a string is a path, and there is no file system here; pass text as [text]`,
    );
  if (isBlob(source) && Math.min(source.size, partSize) >= MIN_WORKER_BYTES && canPostBlob(source))
    return addRanges(job, source.size, (use) => use(source));
  return pump(call, openSource(call, source), new PartsSink(job), progress);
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
  refuseExtra(call, extra);
  const given = readTargetOptions(call, target, options, ['partSize', ...STREAM_OPTION_NAMES]);
  const partSize = readInteger(call, 'partSize', given.partSize, [1, Number.MAX_SAFE_INTEGER]);
  const { signal, ...streamOptions } = readStreamOptions(call, given);
  const blank = Targets.open(call, target, given, 'hashes');

  // It also stops the work when the loop is left early.
  const stopper = new AbortController();
  const unwatch = signal && watchAbort(signal, () => stopper.abort(signal.reason));
  if (signal?.aborted) stopper.abort(signal.reason);
  const progress = new Progress({ ...streamOptions, signal: stopper.signal });
  const queue = new PartQueue();
  const job = { call, partSize, queue, progress, newTargets: () => blank.clone() };
  const adding = addAll(job, source).finally(() => queue.end());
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

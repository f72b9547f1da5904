// Chooses who reads the parts of a source, and puts each into the queue.
import { canPostBlob, isFile } from '#platform';
import { fileChanged } from '../../common/errors.js';
import type { OpenFile } from '../../platform/types.js';
import { fileSource, type ReadableFile, sliceOf } from '../files/file-source.js';
import { hashOpenFile } from '../files/hash-open-file.js';
import { endsAtSize, withFile } from '../files/open-files.js';
import { hashRange, MIN_WORKER_BYTES } from '../pipeline/hash-range.js';
import { pump } from '../pump/pump.js';
import { hasRightSize } from '../sources/blob.js';
import { isBlob, openSource } from '../sources/open-source.js';
import type { Source } from '../sources/source.js';
import type { Targets } from '../targets.js';
import type { AnyPart } from './part-queue.js';
import { type Cutting, checkFirstPart, PartsSink } from './parts-sink.js';

/** Lends the file to `use`, and rejects if it is not the same file all the while. */
type Reopen = <Result>(use: (file: OpenFile) => Promise<Result>) => Promise<Result>;

/** Feeds the targets one range of the source. */
type HashPart = (targets: Targets, start: number, end: number) => Promise<void>;

/** Reads a source on this thread, and cuts it as it comes. It begins `start` bytes into the whole. */
function addStream(cutting: Cutting, source: Source, start = 0): Promise<void> {
  return pump(cutting.call, source, new PartsSink(cutting, start), cutting.progress);
}

/** Reads and hashes several parts at a time. */
async function addRanges(cutting: Cutting, size: number, hashPart: HashPart): Promise<void> {
  const { partSize, firstPart, queue, progress } = cutting;
  async function partAt(index: number): Promise<AnyPart> {
    const [start, end] = [index * partSize, Math.min((index + 1) * partSize, size)];
    const targets = cutting.newTargets();
    try {
      await hashPart(targets, start, end);
      return { index, offset: start, length: end - start, digests: targets.digests() };
    } finally {
      targets.close();
    }
  }
  skipEarlierParts(cutting, size);
  for (let index = firstPart; index * partSize < size; index++) {
    while (queue.isFull) await progress.wait(() => queue.nextTaken());
    queue.add(partAt(index));
  }
}

/** For a source that can be read from anywhere: counts the earlier parts as read, and gives their length. */
function skipEarlierParts(cutting: Cutting, size: number): number {
  const { partSize, firstPart, progress } = cutting;
  checkFirstPart(cutting, size);
  const skipped = Math.min(firstPart * partSize, size);
  progress.expect(size);
  progress.add(skipped);
  return skipped;
}

/** A file is opened for each part or piece, so that a slow consumer holds no descriptor that another call waits for. */
async function addFile(cutting: Cutting, source: unknown): Promise<void> {
  const { call, partSize, progress } = cutting;
  const first = await withFile(source, progress, async (file, leaveSlot) => {
    if (await endsAtSize(file)) return { size: file.size as number, stamp: file.descriptor.stamp };
    leaveSlot(); // A pipe cannot be opened again, so it stays open while the consumer takes its time.
    await addStream(cutting, fileSource(call, file));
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
    return addRanges(cutting, size, (targets, ...range) =>
      reopen((file) => hashOpenFile(call, targets, file, range, progress)),
    );
  const reopened: ReadableFile = {
    size,
    read: (room, position) => reopen((file) => file.read(room, position)),
    checkUnchanged() {}, // Each read has done that.
  };
  const start = skipEarlierParts(cutting, size);
  return addStream(cutting, fileSource(call, sliceOf(reopened, start, size)), start);
}

export async function addParts(cutting: Cutting, source: unknown): Promise<void> {
  const { call, partSize, progress } = cutting;
  if (isFile(source)) return addFile(cutting, source);
  if (typeof source === 'string')
    throw new TypeError(
      `${call}: a string is a path, and there is no file system here; pass text as [text]`,
    );
  if (!isBlob(source)) return addStream(cutting, openSource(call, source));
  if (Math.min(source.size, partSize) >= MIN_WORKER_BYTES && canPostBlob(source))
    return addRanges(cutting, source.size, ({ states }, start, end) =>
      hashRange(call, states, { file: source, start, end }, progress),
    );
  const isSliced = cutting.firstPart > 0 && (await hasRightSize(source));
  const start = isSliced ? skipEarlierParts(cutting, source.size) : 0;
  return addStream(cutting, openSource(call, isSliced ? source.slice(start) : source), start);
}

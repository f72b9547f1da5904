// Chooses who reads the parts of a source, and puts each into the queue.
import { canPostBlob, isFile } from '#platform';
import { fileChanged } from '../../common/errors.js';
import type { FileRange, OpenFile } from '../../platform/types.js';
import { fileSource, type ReadableFile } from '../files/file-source.js';
import { endsAtSize, withFile } from '../files/open-files.js';
import { hashRange, MIN_WORKER_BYTES } from '../pipeline/hash-range.js';
import { pump } from '../pump/pump.js';
import { isBlob, openSource } from '../sources/open-source.js';
import type { AnyPart } from './part-queue.js';
import { type Cutting, PartsSink } from './parts-sink.js';

/** Lends the file to `use`, and rejects if it is not the same file all the while. */
type Reopen = <Result>(use: (file: OpenFile) => Promise<Result>) => Promise<Result>;

/** Lends it in the form that a worker reads. */
type WithRanges = (use: (file: FileRange['file']) => Promise<void>) => Promise<void>;

/** Has workers read and hash several parts at a time. */
async function addRanges(cutting: Cutting, size: number, withRanges: WithRanges): Promise<void> {
  const { call, partSize, queue, progress } = cutting;
  async function hashPart(index: number, start: number, end: number): Promise<AnyPart> {
    const targets = cutting.newTargets();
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

/** A file is opened for each part or piece, so that a slow consumer holds no descriptor that another call waits for. */
async function addFile(cutting: Cutting, source: unknown): Promise<void> {
  const { call, partSize, progress } = cutting;
  const first = await withFile(source, progress, async (file, leaveTurn) => {
    if (await endsAtSize(file)) return { size: file.size as number, stamp: file.descriptor.stamp };
    leaveTurn(); // It cannot be opened again, so it stays open while the consumer takes its time.
    await pump(call, fileSource(call, file), new PartsSink(cutting), progress);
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
    return addRanges(cutting, size, (use) => reopen(({ descriptor }) => use(descriptor)));
  const reopened: ReadableFile = {
    size,
    read: (room, position) => reopen((file) => file.read(room, position)),
    checkUnchanged() {}, // Each read has done that.
  };
  return pump(call, fileSource(call, reopened), new PartsSink(cutting), progress);
}

export async function addParts(cutting: Cutting, source: unknown): Promise<void> {
  const { call, partSize, progress } = cutting;
  if (isFile(source)) return addFile(cutting, source);
  if (typeof source === 'string')
    throw new TypeError(
      `${call}: a string is a path, and there is no file system here; pass text as [text]`,
    );
  if (isBlob(source) && Math.min(source.size, partSize) >= MIN_WORKER_BYTES && canPostBlob(source))
    return addRanges(cutting, source.size, (use) => use(source));
  return pump(call, openSource(call, source), new PartsSink(cutting), progress);
}

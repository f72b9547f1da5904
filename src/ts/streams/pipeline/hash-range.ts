import { now } from '#platform';
import { SPAN_BYTES } from '../../hash-driver/layout.js';
import type { HashState } from '../../hashers/state.js';
import type { FileRange } from '../../platform/types.js';
import { spareThreads } from '../../pool/api.js';
import type { Progress } from '../progress.js';
import { BATCH_BYTES, borrowBatch } from './batches.js';
import { Pipeline } from './pipeline.js';

/** Less than this is hashed on the calling thread sooner than a worker has started. */
export const MIN_WORKER_BYTES = 0x10_0000;

/** A job's length adapts to take about `ms`, since a password job may have to wait for it. */
const DESCRIPTOR_JOBS = { ms: 10, firstBytes: 0x20_0000, maxBytes: 0x80_0000 };

/** A browser takes milliseconds to begin each read, so the jobs on a Blob must be longer. */
const BLOB_JOBS = { ms: 60, firstBytes: 0x80_0000, maxBytes: 0x200_0000 };

/** Has the pool's workers read a range of a file and hash it. The calling thread only joins their results. */
export async function hashRange(
  call: string,
  states: readonly HashState[],
  { file, start, end }: FileRange,
  progress: Progress,
): Promise<void> {
  const pipeline = new Pipeline(call, states);
  const isHandedOn = states.length > 1;
  const jobs = 'fd' in file ? DESCRIPTOR_JOBS : BLOB_JOBS;
  const maxBytes = isHandedOn ? BATCH_BYTES : jobs.maxBytes;
  let jobBytes = Math.min(jobs.firstBytes, maxBytes);
  let counted = 0;

  async function waitForOne(): Promise<void> {
    const before = now();
    await progress.wait(() => pipeline.next());
    const ms = now() - before;
    if (ms > 2 * jobs.ms) jobBytes = Math.max(jobBytes / 2, SPAN_BYTES);
    else if (ms < jobs.ms / 2) jobBytes = Math.min(2 * jobBytes, maxBytes);
    progress.add(pipeline.bytesDone - counted);
    counted = pipeline.bytesDone;
  }

  try {
    for (let at = start; at < end; ) {
      // One more than can run, so that a worker's next job is ready when it finishes one.
      while (pipeline.length >= Math.max(spareThreads(), 1) + states.length) await waitForOne();
      const rest = end - at;
      // The last, short span goes by itself, so that those before it can be leaves.
      const whole = pipeline.hasTree && rest > SPAN_BYTES ? rest - (rest % SPAN_BYTES) : rest;
      const length = Math.min(pipeline.bytesToLeaves || jobBytes, whole);
      const batch = isHandedOn ? borrowBatch(call, length) : undefined;
      pipeline.add(batch, { file, start: at, end: at + length });
      at += length;
    }
    while (pipeline.length > 0) await waitForOne();
    progress.add(pipeline.bytesDone - counted);
  } finally {
    pipeline.close();
  }
}

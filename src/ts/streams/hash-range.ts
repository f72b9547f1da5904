import { now } from '#platform';
import { SPAN_BYTES } from '../hashes/digest-task.js';
import type { HashState } from '../hashes/state.js';
import type { FileRange } from '../platform/types.js';
import { spareThreads } from '../pool/api.js';
import { BATCH_BYTES, borrowBatch } from './batches.js';
import { Pipeline } from './pipeline.js';
import type { Progress } from './progress.js';

/** Less than this is hashed on the calling thread sooner than a worker has started. */
export const MIN_WORKER_BYTES = 0x10_0000;

/** A job's length adapts to take about this long, since a password job may have to wait for it. */
const JOB_MS = 10;
const FIRST_JOB_BYTES = 0x20_0000;
const MAX_JOB_BYTES = 0x80_0000;

/** Has the pool's workers read a range of a file and hash it. The calling thread only joins their results. */
export async function hashRange(
  call: string,
  states: readonly HashState[],
  { file, start, end }: FileRange,
  progress: Progress,
): Promise<void> {
  const pipeline = new Pipeline(call, states);
  const isHandedOn = states.length > 1;
  let jobBytes = FIRST_JOB_BYTES;
  let counted = 0;

  async function waitForOne(): Promise<void> {
    const before = now();
    await progress.wait(() => pipeline.next());
    const ms = now() - before;
    if (ms > 2 * JOB_MS) jobBytes = Math.max(jobBytes / 2, SPAN_BYTES);
    else if (ms < JOB_MS / 2)
      jobBytes = Math.min(2 * jobBytes, isHandedOn ? BATCH_BYTES : MAX_JOB_BYTES);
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
      const batch = isHandedOn ? borrowBatch(call)?.subarray(0, length) : undefined;
      pipeline.add(batch, { file, start: at, end: at + length });
      at += length;
    }
    while (pipeline.length > 0) await waitForOne();
    progress.add(pipeline.bytesDone - counted);
  } finally {
    pipeline.close();
  }
}

// The job of a `Sync` call, which is done in one go and outside the queue.
import { type Bytes, wipe } from '../common/bytes.js';
import { HashlanesError } from '../common/errors.js';
import { beginWork, finishWork } from '../wasm/cut-short.js';
import type { JobSpec, ProgressCallback } from './contract.js';
import { executeHere, spareArenaKiB } from './local.js';
import { checkFits } from './memory-limit.js';
import { runAtOnce } from './steps.js';

/** Gives the job's one output. */
export function runSync(spec: JobSpec, callback?: ProgressCallback): Bytes {
  let output: Bytes | undefined;
  let reported = 0;
  let hasEnded = false;
  const recoveries = [() => wipe(...spec.inputs)];
  const work = {
    recover(): void {
      if (!hasEnded) for (const recover of recoveries) recover();
      hasEnded = true;
    },
  };

  function onProgress(fraction: number): void {
    // A job that is redone starts again from 0, and progress must not fall.
    if (fraction <= reported) return;
    // The callback may make other calls, so those cannot tell that it was cut short. A microtask can.
    if (reported === 0) Promise.resolve().then(work.recover);
    reported = fraction;
    finishWork();
    callback?.(fraction);
    if (hasEnded)
      throw new HashlanesError('INVALID_STATE', `${spec.call}: onProgress must not run microtasks`);
    beginWork(work);
  }

  beginWork(work);
  try {
    checkFits(spec.call, spec.plan(1).memoryKiB, spareArenaKiB);
    const options = { runner: 'sync' as const, onProgress: callback && onProgress, recoveries };
    [output] = runAtOnce(executeHere(spec, options)) as [Bytes];
    hasEnded = true; // The job's arena and workspace are free for the next job now.
    finishWork();
    callback?.(1);
    return output;
  } catch (error) {
    wipe(output);
    throw error;
  } finally {
    wipe(...spec.inputs);
    hasEnded = true;
    finishWork();
  }
}

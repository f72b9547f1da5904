// Running a task's steps.
import { now, prepareTurn } from '#platform';
import type { Bytes } from '../common/bytes.js';
import { recoverFromCut } from '../wasm/cut-short.js';
import type { DoPart, ProgressCallback, Shape, Steps, TaskSteps } from './contract.js';

/** Short enough for a frame to be painted on time, and long enough that pausing costs little. */
export const SLICE_MS = 6;

/** How often progress is reported at most: about once a frame. */
export const PROGRESS_MS = 15;

/**
 * Does the work and then the clean-up. Once `isStopped`, the work is abandoned and the result is
 * undefined. Progress stays below 1.
 */
export function* execute(
  { work, cleanUp }: TaskSteps,
  onProgress?: ProgressCallback,
  isStopped?: () => boolean,
): Steps<Bytes[] | undefined> {
  let reported = 0;
  let reportDue = 0;
  try {
    while (!isStopped?.()) {
      const { done, value } = work.next();
      if (done) return value;
      const isNews = typeof value === 'number' && value > reported && value < 1;
      if (isNews && onProgress && now() >= reportDue) {
        reported = value;
        reportDue = now() + PROGRESS_MS;
        onProgress(value);
      }
      yield value;
    }
    return undefined;
  } finally {
    yield* cleanUp;
  }
}

/** `await`, for use in steps. */
export function* awaited<Value>(promise: Promise<Value>): Steps<Value> {
  let outcome!: PromiseSettledResult<Value>;
  yield Promise.allSettled([promise]).then(([settled]) => {
    outcome = settled;
  });
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}

/** `RunParts` for a job that has one thread. */
export function* runPartsInOrder({ rounds, lanes, pieces }: Shape, doPart: DoPart): Steps<void> {
  const total = rounds * lanes * pieces;
  for (let part = 0; part < total; part++) {
    const lane = Math.floor(part / pieces) % lanes;
    for (const fraction of doPart(Math.floor(part / pieces / lanes), lane, part % pieces))
      yield (part + fraction) / total;
  }
}

/** Runs steps that yield no promise to their end, in one go. */
export function runAtOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Runs steps to their end, letting the thread's event loop turn every few milliseconds. */
export async function runInSlices<Result>(steps: Steps<Result>, isAlone = false): Promise<Result> {
  // Slices start short where helpers may come, because they ask to join just after a job begins.
  const firstMs = isAlone ? SLICE_MS : SLICE_MS / 32;
  for (let sliceMs = firstMs; ; sliceMs = Math.min(2 * sliceMs, SLICE_MS)) {
    recoverFromCut();
    const deadline = now() + sliceMs;
    const nextTurn = prepareTurn();
    do {
      const step = steps.next();
      if (step.done) return step.value;
      if (typeof step.value === 'object') await step.value.then(recoverFromCut);
    } while (now() < deadline);
    await nextTurn();
  }
}

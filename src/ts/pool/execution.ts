import { nextTurn, now } from '#platform';
import { type Bytes, wipe } from '../common/bytes.js';
import type { Host, Order, ProgressCallback, Run, Steps } from './task.js';

/** Short enough for a frame to be painted on time, and long enough that pausing costs little. */
export const SLICE_MS = 6;

/** How often progress is reported at most: about once a frame. */
export const PROGRESS_MS = 15;

/**
 * A whole job, on the thread that owns its memory. Once `isStopped`, the work is abandoned and the
 * result is undefined, but it is still cleaned up. Progress stays below 1.
 */
export function* execute(
  { task, parameters, inputs }: Pick<Order, 'task' | 'parameters' | 'inputs'>,
  host: Host,
  onProgress?: ProgressCallback,
  isStopped?: () => boolean,
): Steps<Bytes | undefined> {
  let run: Run | undefined;
  let output: Bytes | undefined;
  let reported = 0;
  let reportDue = 0;
  try {
    run = task.start(parameters, inputs, host);
    while (!isStopped?.()) {
      const step = run.work.next();
      if (step.done) {
        output = step.value;
        break;
      }
      const fraction = step.value ?? 0;
      if (onProgress && fraction > reported && fraction < 1 && now() >= reportDue) {
        reported = fraction;
        reportDue = now() + PROGRESS_MS;
        onProgress(fraction);
      }
      yield;
    }
    return output;
  } finally {
    // An input in the output's buffer goes back to the caller, who reuses it and then wipes it.
    for (const input of inputs) if (input.buffer !== output?.buffer) wipe(input);
    if (run) yield* run.cleanUp;
  }
}

/** Runs steps to their end, letting the thread's event loop turn every few milliseconds. */
export async function runInSlices<Result>(steps: Steps<Result>): Promise<Result> {
  // Slices start short, because helpers ask to join just after a job begins.
  for (let sliceMs = SLICE_MS / 64; ; sliceMs = Math.min(2 * sliceMs, SLICE_MS)) {
    const deadline = now() + sliceMs;
    do {
      const step = steps.next();
      if (step.done) return step.value;
    } while (now() < deadline);
    await nextTurn();
  }
}

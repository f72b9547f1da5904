import { nextTurn } from '#platform';
import type { Bytes } from '../common/bytes.js';
import { runInSlices } from './execution.js';
import type { Job } from './job.js';
import { executeHere } from './local.js';

/** Runs a job on the calling thread, in time slices. Without an output, the job has failed. */
export async function runInline(job: Job): Promise<Bytes | undefined> {
  job.stop = () => {}; // Its next step sees that it has failed.
  try {
    // Also between jobs that each fit in one slice, the event loop must turn.
    await nextTurn();
    if (job.hasFailed) return undefined;
    return await runInSlices(
      executeHere(
        job.order,
        (fraction) => job.report(fraction),
        () => job.hasFailed,
      ),
    );
  } catch (error) {
    job.fail(error);
    return undefined;
  }
}

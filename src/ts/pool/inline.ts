import { nextTurn } from '#platform';
import type { Bytes } from '../common/bytes.js';
import { borrowArena, returnArena } from '../wasm/arena.js';
import { compile } from '../wasm/compile.js';
import { Execution, runInSlices } from './execution.js';
import type { Job } from './job.js';

/** Runs a job on the calling thread, in time slices. Without an output, the job has failed. */
export async function runInline(job: Job): Promise<Bytes | undefined> {
  const { order } = job;
  const arena = borrowArena();
  try {
    const execution = new Execution(
      order,
      { plain: compile(order.call, order.build, 'plain'), isWide: order.isWide },
      arena,
    );
    job.stop = () => execution.stop();
    // Also between jobs that each fit in one slice, the event loop must turn.
    await nextTurn();
    return await runInSlices(execution.steps((fraction) => job.report(fraction)));
  } catch (error) {
    job.fail(error);
    return undefined;
  } finally {
    returnArena(arena);
  }
}

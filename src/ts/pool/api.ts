// How the library's calls hand their work to the pool.
import { type Bytes, wipe } from '../common/bytes.js';
import type { JobSpec } from '../task/contract.js';
import { roomKiB } from '../task/memory-limit.js';
import type { JobOptions } from './controls.js';
import { Job } from './job.js';
import { pool } from './pool.js';

/** Queues a job, and takes over its inputs. It may throw at once, so call it from an async function. */
export function submit(spec: JobSpec, controls: JobOptions): Promise<Bytes[]> {
  try {
    pool().checkAdmission(spec, controls.signal);
  } catch (error) {
    wipe(...spec.inputs);
    throw error;
  }
  const job = new Job(spec, controls);
  pool().submit(job);
  return job.result;
}

/** `submit`, for a job whose one output is a key. */
export function submitForKey(spec: JobSpec, controls: JobOptions): Promise<Bytes> {
  return submit(spec, controls).then(([key]) => key as Bytes);
}

export function spareThreads(): number {
  return pool().spareThreads();
}

/** The most memory that one job can take at present. */
export function roomForJobKiB(): number {
  return roomKiB(pool().reusableKiB());
}

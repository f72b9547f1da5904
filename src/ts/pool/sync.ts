import { type Bytes, wipe } from '../common/bytes.js';
import { executeHere } from './local.js';
import type { Order, ProgressCallback } from './task.js';

/** Does the work on the calling thread, in one go and outside the queue. The caller wipes the inputs. */
export function runSync(order: Order, onProgress?: ProgressCallback): Bytes {
  const steps = executeHere(order, onProgress);
  let step = steps.next();
  while (!step.done) step = steps.next();
  try {
    onProgress?.(1);
  } catch (error) {
    wipe(step.value);
    throw error;
  }
  return step.value as Bytes; // Nothing can stop it.
}

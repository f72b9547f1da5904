// The buffers in which input goes to the workers. All streams share a few, which bounds their memory.
import { allocate, type Bytes, wipe } from '../../common/bytes.js';

/** A few milliseconds of work: long beside its two messages, and short for a password job to wait. */
export const BATCH_BYTES = 0x40_0000;

/** One for each of eight workers, one that waits for them, and one that is being filled. */
const MAX_BATCHES = 10;

/** Filling a used buffer saves faulting in fresh pages. Beyond a batch, its buffer is always zeros. */
const spares: Bytes[] = [];
let lent = 0;

/** Room for a batch, or undefined if all are in use. Each goes back through `returnBatch`. */
export function borrowBatch(call: string, length = BATCH_BYTES): Bytes | undefined {
  if (lent === MAX_BATCHES) return undefined;
  const spare = spares.pop();
  wipe(spare?.subarray(length));
  const batch = new Uint8Array((spare ?? allocate(call, BATCH_BYTES)).buffer, 0, length);
  lent++;
  return batch;
}

/** Ends a loan. Pass nothing if a failed job has wiped and dropped the batch. */
export function returnBatch(batch?: Bytes): void {
  lent--;
  if (batch) spares.push(batch);
}

/** Wipes and drops all spare batches. A stream calls it at its end, since any may hold its input. */
export function wipeSpareBatches(): void {
  wipe(...spares.splice(0));
}

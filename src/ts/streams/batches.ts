// The buffers in which input goes to the workers. All streams share a few, which bounds their memory.
import { allocate, type Bytes, wipe } from '../common/bytes.js';

/** A few milliseconds of work: long beside its two messages, and short for a password job to wait. */
export const BATCH_BYTES = 0x40_0000;

/** One for each of eight workers, one that waits for them, and one that is being filled. */
const MAX_BATCHES = 10;

/** Filling a used buffer saves faulting in fresh pages. */
const spares: ArrayBuffer[] = [];
let lent = 0;

/** Room for a batch, or undefined if all are in use. Each goes back through `returnBatch`. */
export function borrowBatch(call: string): Bytes | undefined {
  if (lent === MAX_BATCHES) return undefined;
  const batch = new Uint8Array(spares.pop() ?? allocate(call, BATCH_BYTES).buffer);
  lent++;
  return batch;
}

/** Wipes what an earlier batch left beyond this one, which a job that fails would not reach. */
export function wipeAfter(batch: Bytes): void {
  wipe(new Uint8Array(batch.buffer, batch.byteOffset + batch.length));
}

/** Without a batch, it was lost with a job that failed, which has wiped it. */
export function returnBatch(batch?: Bytes): void {
  lent--;
  if (batch) spares.push(batch.buffer);
}

/** For the end of each stream, whose input may be in any of them. */
export function wipeSpareBatches(): void {
  for (const buffer of spares.splice(0)) wipe(new Uint8Array(buffer));
}

// Cuts work on the calling thread into slices. Awaiting alone would not let the event loop turn.
// All streams share one slice, so that many of them, at once or in a row, hold it no longer than one.
import { nextTurn, now } from '#platform';
import { Queue } from '../../common/queue.js';
import { SLICE_MS } from '../../task/steps.js';

let sliceStart: number | undefined;
/** Each turn of the event loop wakes the stream that has waited longest. */
const waiting = /* @__PURE__ */ new Queue<() => void>();

async function beginSlice(): Promise<void> {
  sliceStart = now();
  await nextTurn();
  sliceStart = undefined;
  const wake = waiting.shift();
  if (!wake) return;
  beginSlice();
  wake();
}

/** Whether the time slice is used up. Ask before each piece of work, and if it is, await `nextSlice`. */
export function isSliceOver(): boolean {
  if (sliceStart === undefined) beginSlice();
  return now() - (sliceStart ?? 0) >= SLICE_MS;
}

export function nextSlice(): Promise<void> {
  return new Promise((resolve) => {
    waiting.add(resolve);
    if (sliceStart === undefined) beginSlice();
  });
}

const MIN_PIECE_BYTES = 4096;
const MAX_PIECE_BYTES = 0x20_0000;
const PIECE_MS = 0.5;

/** Finds the length of a piece that takes about PIECE_MS, since hashes differ in speed a thousandfold. */
export class PieceSizer {
  #length = MIN_PIECE_BYTES;

  /** Gives `work` a piece from the start of the input. Both return how many bytes it took. */
  feed(input: Uint8Array, work: (piece: Uint8Array) => number): number {
    const start = now();
    const taken = work(input.subarray(0, this.#length));
    const ms = now() - start;
    if (ms > 2 * PIECE_MS) this.#length = Math.max(this.#length / 2, MIN_PIECE_BYTES);
    else if (ms < PIECE_MS && taken === this.#length)
      this.#length = Math.min(2 * taken, MAX_PIECE_BYTES);
    return taken;
  }
}

import { nextTurn, now } from '#platform';
import { SLICE_MS } from '../pool/execution.js';

const MIN_PIECE_BYTES = 4096;
const MAX_PIECE_BYTES = 0x20_0000;

/** Pieces grow until one takes this long, since hashes differ in speed a thousandfold. */
const PIECE_MS = 0.5;

/** Cuts work on the calling thread into slices. Awaiting alone would not let the event loop turn. */
export class Pacer {
  pieceLength = MIN_PIECE_BYTES;
  private sliceStart = now();

  /** Does a piece of work that returns how many bytes it took, and learns from its time. */
  time(work: () => number): number {
    const start = now();
    const length = work();
    const ms = now() - start;
    if (ms > 2 * PIECE_MS) this.pieceLength = Math.max(this.pieceLength / 2, MIN_PIECE_BYTES);
    else if (ms < PIECE_MS && length === this.pieceLength)
      this.pieceLength = Math.min(2 * length, MAX_PIECE_BYTES);
    return length;
  }

  get isSliceOver(): boolean {
    return now() - this.sliceStart >= SLICE_MS;
  }

  async pause(): Promise<void> {
    await nextTurn();
    this.sliceStart = now();
  }
}

import { type Bytes, wipe } from '../../common/bytes.js';
import type { HashState } from '../../hashers/state.js';
import { spareThreads } from '../../pool/api.js';
import { isSliceOver, nextSlice } from '../pump/pacer.js';
import { directSink, type Sink } from '../pump/pump.js';
import { BATCH_BYTES, borrowBatch, returnBatch } from './batches.js';
import { Pipeline } from './pipeline.js';

/** The most that this thread hashes in one go. `PieceSizer` offers far more after pieces that were only copied. */
const MAX_BYTES_HERE = 0x4_0000;

/** Of the end of a stream, less than this is not worth a job. */
const MIN_SENT_BYTES = 0x10_0000;

/**
 * Copies a stream into batches for the workers. The calling thread hashes the stream's start, and
 * whatever comes while other jobs want the pool.
 */
export class PoolSink implements Sink {
  readonly #call: string;
  readonly #here: Sink;
  readonly #pipeline: Pipeline;
  /** How much of the stream's start is still to be hashed on the calling thread. */
  #direct: number;
  #batch: Bytes | undefined;
  #filled = 0;

  constructor(call: string, states: readonly HashState[], direct: number) {
    this.#call = call;
    this.#direct = direct;
    this.#here = directSink(states);
    this.#pipeline = new Pipeline(call, states);
  }

  write(input: Uint8Array): number {
    const pipeline = this.#pipeline;
    if (this.#batch && this.#filled === BATCH_BYTES) {
      // One batch more than threads, so that a worker's next is ready when it finishes one.
      if (spareThreads() === 0 || pipeline.length > spareThreads()) return 0;
      this.#send(this.#batch);
    }

    if (!this.#batch) {
      const ahead = this.#direct || pipeline.bytesToLeaves;
      if (ahead > 0) return this.#writeHere(input.subarray(0, ahead));
      this.#batch = spareThreads() > 0 ? borrowBatch(this.#call) : undefined;
      if (!this.#batch) return pipeline.length === 0 ? this.#writeHere(input) : 0;
    }

    const piece = input.subarray(0, BATCH_BYTES - this.#filled);
    this.#batch.set(piece, this.#filled);
    this.#filled += piece.length;
    return piece.length;
  }

  drain(): Promise<void> {
    const pipeline = this.#pipeline;
    return spareThreads() === 0 || pipeline.length === 0 ? this.#catchUp() : pipeline.next();
  }

  async end(): Promise<void> {
    if (this.#batch && this.#filled >= MIN_SENT_BYTES && spareThreads() > 0) {
      wipe(this.#batch.subarray(this.#filled));
      this.#send(this.#batch.subarray(0, this.#filled));
    }
    await this.#catchUp();
  }

  /** Waits for the workers, and then hashes what is left on this thread. */
  async #catchUp(): Promise<void> {
    await this.#pipeline.flush();
    for (let at = 0; at < this.#filled; at += MAX_BYTES_HERE) {
      if (isSliceOver()) await nextSlice();
      if (!this.#batch) return; // Closed meanwhile.
      this.#here.write(this.#batch.subarray(at, Math.min(at + MAX_BYTES_HERE, this.#filled)));
    }
    this.#releaseBatch();
  }

  close(): void {
    this.#releaseBatch();
    this.#pipeline.close();
  }

  #writeHere(input: Uint8Array): number {
    const taken = this.#here.write(input.subarray(0, MAX_BYTES_HERE));
    this.#direct = Math.max(0, this.#direct - taken);
    return taken;
  }

  #send(batch: Bytes): void {
    this.#batch = undefined;
    this.#filled = 0;
    this.#pipeline.add(batch);
  }

  #releaseBatch(): void {
    if (this.#batch) returnBatch(this.#batch);
    this.#batch = undefined;
    this.#filled = 0;
  }
}

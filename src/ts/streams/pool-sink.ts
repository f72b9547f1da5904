import { nextTurn } from '#platform';
import { type Bytes, wipe } from '../common/bytes.js';
import { SPAN_BYTES } from '../hashes/digest-task.js';
import type { HashState } from '../hashes/state.js';
import { spareThreads } from '../pool/api.js';
import { BATCH_BYTES, borrowBatch, returnBatch } from './batches.js';
import { isSliceOver, nextSlice } from './pacer.js';
import { Pipeline } from './pipeline.js';
import { directSink, type Sink } from './sink.js';

/** Of a stream, this much is hashed before a worker has even started. */
const DIRECT_BYTES = 0x80_0000;

/** The most that this thread hashes in one go. Its caller's pieces grow longer while they are only copied. */
const PIECE_BYTES = 0x4_0000;

/** Of the end of a stream, less than this is not worth a job. */
const MIN_SENT_BYTES = 0x10_0000;

/** The calling thread could not fill batches for more. */
const MAX_THREADS = 8;

const threadsToUse = () => Math.min(spareThreads(), MAX_THREADS);

/** Decides which thread hashes each part of a stream, and how many batches may be under way. */
export class PoolSink implements Sink {
  private readonly call: string;
  private readonly here: Sink;
  private readonly pipeline: Pipeline;
  /** Whether this thread can hash a share of the leaves, in place of copying them. */
  private readonly sharesLeaves: boolean;
  private direct: number;
  private batch: Bytes | undefined;
  private filled = 0;
  /** Grows only while the source outruns the workers: each one, and each batch, takes memory. */
  private maxSent = 1;
  private waitsInARow = 0;
  private hasWaited = false;
  private isTurnDue = false;

  /** The first `direct` bytes are hashed on the calling thread. */
  constructor(call: string, states: readonly HashState[], direct: number, sharesLeaves = false) {
    this.call = call;
    this.direct = direct;
    this.here = directSink(states);
    this.pipeline = new Pipeline(call, states);
    this.sharesLeaves = sharesLeaves;
  }

  write(input: Uint8Array): number {
    const { pipeline } = this;
    if (this.isTurnDue) return 0;
    if (this.batch && this.filled === BATCH_BYTES) {
      if (pipeline.length >= this.maxSent || spareThreads() === 0) return 0;
      this.send(this.batch);
    }

    if (!this.batch) {
      const ahead = this.direct || pipeline.bytesToLeaves;
      if (ahead > 0) return this.writeHere(input.subarray(0, ahead));
      if (this.sharesLeaves && input.length >= SPAN_BYTES) {
        this.maxSent = Math.max(1, threadsToUse());
        if (pipeline.length >= this.maxSent) return this.hashShare(input);
      }
      this.batch = spareThreads() > 0 ? borrowBatch(this.call) : undefined;
      if (!this.batch) return pipeline.isEmpty ? this.writeHere(input) : 0;
    }

    const piece = input.subarray(0, BATCH_BYTES - this.filled);
    this.batch.set(piece, this.filled);
    this.filled += piece.length;
    return piece.length;
  }

  async drain(): Promise<void> {
    if (this.isTurnDue) {
      this.isTurnDue = false;
      return nextTurn();
    }
    // While other jobs want the pool, this thread does its own work.
    if (spareThreads() === 0 || this.pipeline.length === 0) return this.catchUp();
    this.hasWaited = true;
    // One batch more than threads, so that a worker's next is ready when it finishes one.
    const limit = threadsToUse() + 1;
    if (++this.waitsInARow > 2) this.maxSent = Math.min(this.maxSent + 1, limit);
    await this.pipeline.next();
  }

  async end(): Promise<void> {
    if (this.batch && this.filled >= MIN_SENT_BYTES && spareThreads() > 0) {
      wipe(this.batch.subarray(this.filled));
      this.send(this.batch.subarray(0, this.filled));
    }
    await this.catchUp();
  }

  /** Waits for the workers, and then hashes what is left on this thread. */
  private async catchUp(): Promise<void> {
    await this.pipeline.flush();
    for (let at = 0; at < this.filled; at += PIECE_BYTES) {
      if (isSliceOver()) await nextSlice();
      if (!this.batch) return; // Closed meanwhile.
      this.here.write(this.batch.subarray(at, Math.min(at + PIECE_BYTES, this.filled)));
    }
    this.releaseBatch();
  }

  close(): void {
    this.releaseBatch();
    this.pipeline.close();
  }

  private writeHere(input: Uint8Array): number {
    const taken = this.here.write(input.subarray(0, PIECE_BYTES));
    this.direct = Math.max(0, this.direct - taken);
    return taken;
  }

  /** Takes whole spans of a piece, which the caller's `PieceSizer` keeps short. */
  private hashShare(input: Uint8Array): number {
    const length = input.length - (input.length % SPAN_BYTES);
    this.pipeline.stages[0]?.addHere(input.subarray(0, length));
    this.isTurnDue = true; // A worker may have finished meanwhile, and be waiting for more.
    return length;
  }

  private send(batch: Bytes): void {
    this.batch = undefined;
    this.filled = 0;
    if (!this.hasWaited) this.waitsInARow = 0;
    this.hasWaited = false;
    this.pipeline.add(batch);
  }

  private releaseBatch(): void {
    if (this.batch) returnBatch(this.batch);
    this.batch = undefined;
    this.filled = 0;
  }
}

/**
 * The sink of a stream. Only a tree gets faster on the workers, which can share it. Several hashes stay here, where they keep in step.
 */
export function streamSink(call: string, states: readonly HashState[], isInMemory = false): Sink {
  const [{ spec, config }] = states as [HashState];
  const isLoneTree = states.length === 1 && spec.isTree?.(config.values);
  return isLoneTree ? new PoolSink(call, states, DIRECT_BYTES, isInMemory) : directSink(states);
}

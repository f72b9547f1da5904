import { nextTurn } from '#platform';
import type { Bytes } from '../common/bytes.js';
import type { HashState } from '../hashes/state.js';
import { spareThreads } from '../pool/api.js';
import { PAGE_BYTES } from '../wasm/layout.js';
import { BATCH_BYTES, LeafQueue } from './leaf-queue.js';
import { isSliceOver, nextSlice } from './pacer.js';
import type { Sink } from './sink.js';

/** Less input than this is hashed before a worker has even started. A multiple of every stride. */
const DIRECT_BYTES = 0x80_0000;

/** The most that goes into the hash itself in one go. */
const PIECE_BYTES = 0x8_0000;

/** The calling thread could not fill batches for more. */
const MAX_THREADS = 8;

const threadsToUse = () => Math.min(spareThreads(), MAX_THREADS);

/** Decides which thread hashes each part of a tree's input, and how many batches may be out. */
export class TreeSink implements Sink {
  private readonly state: HashState;
  private readonly isInMemory: boolean;
  private readonly leaves: LeafQueue;
  private direct = DIRECT_BYTES;
  private batch: Bytes | undefined;
  private filled = 0;
  /** Grows only while the source outruns the workers: each one, and each batch, takes memory. */
  private maxSent = 1;
  private waitsInARow = 0;
  private hasWaited = false;
  private isTurnDue = false;

  constructor(call: string, state: HashState, isInMemory: boolean) {
    this.state = state;
    this.isInMemory = isInMemory;
    this.leaves = new LeafQueue(call, state);
  }

  write(input: Uint8Array): number {
    const { leaves } = this;
    if (this.isTurnDue) return 0;
    if (this.direct > 0 || (!this.batch && !leaves.nextResult && spareThreads() === 0))
      return this.writeDirectly(input);

    // With every worker busy, hashing a share here saves copying it.
    if (this.isInMemory && !this.batch && input.length >= PAGE_BYTES) {
      leaves.joinResults();
      this.maxSent = Math.max(1, threadsToUse());
      if (leaves.batchesOut >= this.maxSent) return this.hashShare(input);
    }

    if (this.batch && this.filled === BATCH_BYTES) {
      leaves.joinResults();
      if (leaves.batchesOut >= this.maxSent || spareThreads() === 0) return 0;
      this.send(this.batch);
      return this.write(input);
    }

    this.batch ??= leaves.newBatch();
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
    if (spareThreads() === 0) return this.end();
    this.hasWaited = true;
    // One batch more than threads, so that a worker's next is ready when it finishes one.
    const limit = threadsToUse() + 1;
    if (++this.waitsInARow > 2) this.maxSent = Math.min(this.maxSent + 1, limit);
    await this.leaves.nextResult;
  }

  async end(): Promise<void> {
    while (this.leaves.nextResult) {
      await this.leaves.nextResult;
      this.leaves.joinResults();
    }
    for (let at = 0; at < this.filled; at += PIECE_BYTES) {
      if (isSliceOver()) await nextSlice();
      if (!this.batch) return; // Closed meanwhile.
      this.state.update(this.batch.subarray(at, Math.min(at + PIECE_BYTES, this.filled)));
    }
    this.releaseBatch();
  }

  close(): void {
    this.releaseBatch();
    this.leaves.close();
  }

  /** In runs of whole batches, so that the hash has no pending input when the next batch begins. */
  private writeDirectly(input: Uint8Array): number {
    this.direct ||= BATCH_BYTES;
    const piece = input.subarray(0, Math.min(this.direct, PIECE_BYTES));
    this.state.update(piece);
    this.direct -= piece.length;
    return piece.length;
  }

  /** Takes whole pages of a piece, which the caller's `PieceSizer` keeps short. */
  private hashShare(input: Uint8Array): number {
    const length = input.length - (input.length % PAGE_BYTES);
    this.leaves.hashHere(input.subarray(0, length));
    this.isTurnDue = true; // A worker may have finished meanwhile, and be waiting for more.
    return length;
  }

  private send(batch: Bytes): void {
    this.batch = undefined;
    this.filled = 0;
    if (!this.hasWaited) this.waitsInARow = 0;
    this.hasWaited = false;
    this.leaves.send(batch);
  }

  private releaseBatch(): void {
    if (this.batch) this.leaves.takeBack(this.batch);
    this.batch = undefined;
    this.filled = 0;
  }
}

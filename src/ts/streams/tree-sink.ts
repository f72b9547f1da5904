import { nextTurn } from '#platform';
import { allocate, type Bytes, wipe } from '../common/bytes.js';
import type { Transfer } from '../hashes/session.js';
import type { HashState } from '../hashes/state.js';
import { spareThreads, submit } from '../pool/api.js';
import type { Order } from '../pool/task.js';
import { chooseBuild, compile } from '../wasm/compile.js';
import { PAGE_BYTES } from '../wasm/layout.js';
import { hashLeaves, leavesTask } from './leaves-task.js';
import { isSliceOver, nextSlice } from './pacer.js';
import type { Sink } from './sink.js';

/** Less input than this is hashed before a worker has even started. A multiple of every stride. */
const DIRECT_BYTES = 0x80_0000;

/** A few milliseconds of work: long beside its two messages, and short for a password job to wait. */
const BATCH_BYTES = 0x40_0000;

/** A leaf of 8 KiB gives at most 64 bytes. */
const INPUT_PER_CHAINING_BYTE = 128;

/** The most that goes into the hash itself in one go. */
const PIECE_BYTES = 0x8_0000;

/** The calling thread could not fill batches for more. */
const MAX_THREADS = 8;

function wipeBuffer(buffer: ArrayBuffer): void {
  wipe(new Uint8Array(buffer));
}

/** For a tree with no pending input: takes the next `inputLength` bytes as their chaining values. */
function join(hash: HashState, values: Uint8Array, inputLength: number): void {
  hash.inKernel(false, (session) => {
    const { kernel, bytes, state, config, window } = session.lend<{ hash_join: Transfer }>(
      values.length,
    );
    bytes.set(values, window);
    kernel.hash_join(state, config, hash.position, window, values.length);
  });
  hash.position += inputLength;
}

/** Input whose chaining values are not yet joined. */
interface Stretch {
  readonly length: number;
  /** Whether it went to the pool, in a buffer that comes back with the values. */
  readonly isBatch: boolean;
  readonly result: Promise<Bytes>;
  /** Its chaining values, once they are in. */
  values?: Bytes;
}

const threadsToUse = () => Math.min(spareThreads(), MAX_THREADS);

/** Collects a tree's leaves in batches, has the pool hash them, and joins the results in order. */
export class TreeSink implements Sink {
  private readonly call: string;
  private readonly state: HashState;
  private readonly isInMemory: boolean;
  private readonly stopper = new AbortController();
  private readonly sent: Stretch[] = [];
  private readonly spareBuffers: ArrayBuffer[] = [];
  private direct = DIRECT_BYTES;
  private batch: Bytes | undefined;
  private filled = 0;
  /** Grows only while the source outruns the workers: each one, and each batch, takes memory. */
  private maxSent = 1;
  private waitsInARow = 0;
  private hasWaited = false;
  private isTurnDue = false;

  constructor(call: string, state: HashState, isInMemory: boolean) {
    this.isInMemory = isInMemory;
    this.call = call;
    this.state = state;
  }

  write(input: Uint8Array): number {
    if (this.isTurnDue) return 0;
    if (this.direct > 0 || (!this.batch && this.sent.length === 0 && spareThreads() === 0)) {
      this.direct ||= BATCH_BYTES;
      const piece = input.subarray(0, Math.min(this.direct, PIECE_BYTES));
      this.state.update(piece);
      this.direct -= piece.length;
      return piece.length;
    }

    // With every worker busy, hashing a share here saves copying it.
    if (this.isInMemory && !this.batch && input.length >= PAGE_BYTES) {
      this.joinResults();
      this.maxSent = Math.max(1, threadsToUse());
      if (this.batchesOut >= this.maxSent) return this.hashHere(input);
    }

    if (this.batch && this.filled === BATCH_BYTES) {
      this.joinResults();
      if (this.batchesOut >= this.maxSent || spareThreads() === 0) return 0;
      this.send(this.batch);
      return this.write(input);
    }

    this.batch ??= this.newBatch();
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
    await this.sent[0]?.result;
  }

  async end(): Promise<void> {
    while (this.sent[0]) {
      await this.sent[0].result;
      this.joinResults();
    }
    for (let at = 0; at < this.filled; at += PIECE_BYTES) {
      if (isSliceOver()) await nextSlice();
      if (!this.batch) return; // Closed meanwhile.
      this.state.update(this.batch.subarray(at, Math.min(at + PIECE_BYTES, this.filled)));
    }
    this.releaseBatch();
  }

  close(): void {
    this.stopper.abort();
    this.releaseBatch();
    this.spareBuffers.forEach(wipeBuffer);
    for (const { result } of this.sent.splice(0))
      result.then(
        (values) => wipeBuffer(values.buffer),
        () => {},
      );
  }

  private get batchesOut(): number {
    return this.sent.filter(({ isBatch }) => isBatch).length;
  }

  /** Takes whole pages of a piece, which the caller's `PieceSizer` keeps short. */
  private hashHere(input: Uint8Array): number {
    const { call } = this;
    const length = input.length - (input.length % PAGE_BYTES);
    const module = compile(call, chooseBuild(this.state.spec.kernel));
    const output = allocate(call, length / INPUT_PER_CHAINING_BYTE);
    const values = hashLeaves(
      call,
      module,
      this.state.spec.constants,
      input.subarray(0, length),
      output,
    );
    this.sent.push({ length, isBatch: false, result: Promise.resolve(values), values });
    this.isTurnDue = true; // A worker may have finished meanwhile, and be waiting for more.
    return length;
  }

  private releaseBatch(): void {
    if (this.batch) this.spareBuffers.push(this.batch.buffer);
    this.batch = undefined;
    this.filled = 0;
  }

  private newBatch(): Bytes {
    const buffer =
      this.spareBuffers.pop() ??
      allocate(this.call, BATCH_BYTES + BATCH_BYTES / INPUT_PER_CHAINING_BYTE).buffer;
    return new Uint8Array(buffer, 0, BATCH_BYTES);
  }

  private joinResults(): void {
    for (let values = this.sent[0]?.values; values; values = this.sent[0]?.values) {
      const { length, isBatch } = this.sent.shift() as Stretch;
      if (isBatch) this.spareBuffers.push(values.buffer);
      join(this.state, values, length);
      if (!isBatch) wipe(values);
    }
  }

  private send(batch: Bytes): void {
    const order: Order<readonly number[]> = {
      call: this.call,
      task: leavesTask,
      build: chooseBuild(this.state.spec.kernel),
      parameters: this.state.spec.constants,
      inputs: [batch],
      memoryKiB: 0,
      width: 1,
      isOptional: true,
    };
    this.batch = undefined;
    this.filled = 0;
    if (!this.hasWaited) this.waitsInARow = 0;
    this.hasWaited = false;

    const sent: Stretch = {
      length: BATCH_BYTES,
      isBatch: true,
      result: submit(order, { signal: this.stopper.signal }).then((values) => {
        sent.values = values;
        return values;
      }),
    };
    sent.result.catch(() => {}); // It is awaited in its turn.
    this.sent.push(sent);
  }
}

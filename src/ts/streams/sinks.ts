// Where `hashStream` puts its input: straight into the hash, or for a tree, partly through the pool.
import { allocate, type Bytes, wipe } from '../common/bytes.js';
import type { HashState } from '../hashes/state.js';
import { spareThreads, submit } from '../pool/api.js';
import { runSync } from '../pool/sync.js';
import type { Order } from '../pool/task.js';
import { chooseBuild, usesSimd } from '../wasm/compile.js';
import { type LeavesParameters, leavesTask } from './leaves-task.js';

export interface Sink {
  /** Takes what it can of the input, and returns how much. With 0, `drain` must come first. */
  write(input: Uint8Array): number;
  /** Resolves once there is room again. */
  drain(): Promise<void>;
  /** Resolves once the hash has all that was written. */
  end(): Promise<void>;
  /** Stops any work that is left, and wipes what it holds. */
  close(): void;
}

export function directSink(state: HashState): Sink {
  return {
    write(input) {
      state.update(input);
      return input.length;
    },
    async drain() {},
    async end() {},
    close() {},
  };
}

/** Less input than this is hashed before a worker has even started. A multiple of every stride. */
const DIRECT_BYTES = 0x80_0000;

/** About a millisecond or two of work: a password job never waits long for a worker. */
const BATCH_BYTES = 0x20_0000;

/** At most 64 bytes for each leaf of 8 KiB. */
const CHAINING_BYTES = 16_384;

/** A worker's next batch is ready when it finishes one. */
const BATCHES_PER_THREAD = 2;
const MAX_BATCHES = 16;

export class TreeSink implements Sink {
  private readonly call: string;
  private readonly state: HashState;
  private readonly stopper = new AbortController();
  /** The chaining values of the batches that are out, in order. */
  private readonly results: Promise<Bytes>[] = [];
  private readonly spareBuffers: ArrayBuffer[] = [];
  private direct = DIRECT_BYTES;
  private batch: Bytes | undefined;
  private filled = 0;

  constructor(call: string, state: HashState) {
    this.call = call;
    this.state = state;
  }

  write(input: Uint8Array): number {
    if (this.direct > 0) {
      const piece = input.subarray(0, this.direct);
      this.state.update(piece);
      this.direct -= piece.length;
      return piece.length;
    }

    if (!this.batch) {
      const limit = Math.min(MAX_BATCHES, Math.max(1, BATCHES_PER_THREAD * spareThreads()));
      if (this.results.length >= limit) return 0;
      const buffer =
        this.spareBuffers.pop() ?? allocate(this.call, BATCH_BYTES + CHAINING_BYTES).buffer;
      this.batch = new Uint8Array(buffer, 0, BATCH_BYTES);
    }
    const piece = input.subarray(0, BATCH_BYTES - this.filled);
    this.batch.set(piece, this.filled);
    this.filled += piece.length;
    if (this.filled === BATCH_BYTES) this.send(this.batch);
    return piece.length;
  }

  async drain(): Promise<void> {
    const values = await this.results.shift();
    if (!values) return;
    if (!this.stopper.signal.aborted) this.state.join(values, BATCH_BYTES);
    wipe(values);
    this.spareBuffers.push(values.buffer);
  }

  async end(): Promise<void> {
    while (this.results.length > 0) await this.drain();
    if (this.batch && !this.stopper.signal.aborted)
      this.state.update(this.batch.subarray(0, this.filled));
  }

  close(): void {
    this.stopper.abort();
    wipe(this.batch);
    for (const result of this.results.splice(0)) result.then(wipe, () => {});
  }

  private send(batch: Bytes): void {
    const { kernel, options: _, ...layout } = this.state.spec;
    const order: Order<LeavesParameters> = {
      call: this.call,
      task: leavesTask,
      build: chooseBuild(kernel),
      parameters: { layout, isSimd: usesSimd() },
      inputs: [batch],
      memoryKiB: 0,
      width: 1,
      isOptional: true,
    };
    this.batch = undefined;
    this.filled = 0;

    // While other jobs wait for the pool, this thread does its own work.
    const result =
      spareThreads() > 0
        ? submit(order, { signal: this.stopper.signal })
        : Promise.resolve(runSync(order));
    result.catch(() => {}); // `drain` reports it, in its turn.
    this.results.push(result);
  }
}

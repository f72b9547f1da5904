import { allocate, type Bytes, wipe } from '../common/bytes.js';
import type { Transfer } from '../hashes/session.js';
import type { HashState } from '../hashes/state.js';
import { submit } from '../pool/api.js';
import type { Order } from '../pool/task.js';
import { compile } from '../wasm/compile.js';
import { selectBuild } from '../wasm/select.js';
import { hashLeaves, type Leaves, leavesTask } from './leaves-task.js';

/** A few milliseconds of work: long beside its two messages, and short for a password job to wait. */
export const BATCH_BYTES = 0x40_0000;

/** A leaf of 8 KiB gives at most 64 bytes. */
const INPUT_PER_CHAINING_BYTE = 128;

/** Input whose chaining values are not yet joined. */
interface Stretch {
  readonly length: number;
  /** Whether it went to the pool, in a buffer that comes back with the values. */
  readonly isBatch: boolean;
  readonly result: Promise<Bytes>;
  /** Its chaining values, once they are in. */
  values?: Bytes;
}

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
  if (hash.bytesHashed !== undefined) hash.bytesHashed += inputLength;
}

/** Has a tree's leaves hashed, by the pool or by this thread, and joins the results in order. */
export class LeafQueue {
  private readonly call: string;
  private readonly state: HashState;
  private readonly stopper = new AbortController();
  private readonly stretches: Stretch[] = [];
  private readonly spareBuffers: ArrayBuffer[] = [];

  constructor(call: string, state: HashState) {
    this.call = call;
    this.state = state;
  }

  /** Settles when the next stretch can be joined. Undefined if all have been. */
  get nextResult(): Promise<unknown> | undefined {
    return this.stretches[0]?.result;
  }

  get batchesOut(): number {
    return this.stretches.filter(({ isBatch }) => isBatch).length;
  }

  /** Room for a batch, which goes to `send` once it is full, or else to `takeBack`. */
  newBatch(): Bytes {
    const buffer =
      this.spareBuffers.pop() ??
      allocate(this.call, BATCH_BYTES + BATCH_BYTES / INPUT_PER_CHAINING_BYTE).buffer;
    return new Uint8Array(buffer, 0, BATCH_BYTES);
  }

  takeBack(batch: Bytes): void {
    this.spareBuffers.push(batch.buffer);
  }

  send(batch: Bytes): void {
    const { kernel } = this.state.spec;
    const order: Order<Leaves> = {
      call: this.call,
      task: leavesTask,
      build: selectBuild(kernel),
      parameters: this.nextLeaves(),
      inputs: [batch],
      memoryKiB: 0,
      width: 1,
      isOptional: true,
    };
    const stretch: Stretch = {
      length: BATCH_BYTES,
      isBatch: true,
      result: submit(order, { signal: this.stopper.signal }).then((values) => {
        stretch.values = values;
        return values;
      }),
    };
    stretch.result.catch(() => {}); // It is awaited in its turn.
    this.stretches.push(stretch);
  }

  /** Takes whole pages of input, without copying them to a batch. */
  hashHere(pages: Uint8Array): void {
    const { call } = this;
    const { kernel } = this.state.spec;
    const { length } = pages;
    const output = allocate(call, length / INPUT_PER_CHAINING_BYTE);
    const values = hashLeaves(compile(call, selectBuild(kernel)), this.nextLeaves(), pages, output);
    this.stretches.push({ length, isBatch: false, result: Promise.resolve(values), values });
  }

  private nextLeaves(): Leaves {
    const { spec, config, chain, pending } = this.state;
    const { name, constants, stride, holdBack, kernel } = spec;
    const facts = {
      name,
      constants,
      stride,
      holdBack,
      table: undefined,
      kernel: { layout: kernel.layout },
    };
    const position = this.stretches.reduce((sum, { length }) => sum + length, this.state.position);
    return { facts, config, progress: { position, chain, pending } };
  }

  /** Joins the results that are in, as far as their order allows. */
  joinResults(): void {
    for (let values = this.stretches[0]?.values; values; values = this.stretches[0]?.values) {
      const { length, isBatch } = this.stretches.shift() as Stretch;
      if (isBatch) this.takeBack(values);
      join(this.state, values, length);
      if (!isBatch) wipe(values);
    }
  }

  /** Stops the work that is left, and wipes every buffer. */
  close(): void {
    this.stopper.abort();
    this.spareBuffers.forEach(wipeBuffer);
    for (const { result } of this.stretches.splice(0))
      result.then(
        (values) => wipeBuffer(values.buffer),
        () => {},
      );
  }
}

import { type Bytes, copyOf, EMPTY, wipe } from '../../common/bytes.js';
import { hashJob, portableConfig, portableFacts } from '../../hash-driver/job-session.js';
import { SPAN_BYTES } from '../../hash-driver/layout.js';
import type { Transfer } from '../../hash-driver/session.js';
import type { HashState } from '../../hashers/state.js';
import type { FileRange } from '../../platform/types.js';
import { submit } from '../../pool/api.js';
import { type DigestParameters, digestTask } from '../tasks/digest-task.js';

/** What a job of a stage gives. The result is chaining values, or a state. */
type Hashed = [result: Bytes, batch: Bytes];

/**
 * Has the pool hash batches for one hash, and takes the results into its state in order. A tree's
 * batches run side by side, and any other's one after another.
 */
export class Stage {
  readonly state: HashState;
  readonly isTree: boolean;
  /** Settles when the state has all that was added. */
  done: Promise<void> = Promise.resolve();
  readonly #call: string;
  readonly #signal: AbortSignal;
  /** The bytes that were added and are not yet in the state. */
  #outstanding = 0;

  /** Once `signal` is aborted, the state changes no more. */
  constructor(call: string, state: HashState, signal: AbortSignal) {
    this.#call = call;
    this.state = state;
    this.#signal = signal;
    this.isTree = state.spec.isTree?.(state.config.values) === true;
  }

  /** Where in the kernel's input the next batch begins. */
  get #position(): number {
    return this.state.position + this.state.pending.length + this.#outstanding;
  }

  /** How many bytes must come before batches can go out as leaves. */
  get bytesToLeaves(): number {
    const position = this.#position;
    if (!this.isTree) return 0;
    // The first span holds the tree's start, so it is never among the leaves.
    return position === 0 ? SPAN_BYTES : (SPAN_BYTES - (position % SPAN_BYTES)) % SPAN_BYTES;
  }

  /**
   * Hashes a batch of this length once it has arrived, and gives it back for the next stage. With a
   * `range`, the input is read from there, and into the batch unless that is empty.
   */
  add(length: number, arriving: Promise<Bytes>, range: FileRange | undefined): Promise<Bytes> {
    if (this.#outstanding === 0) this.state.settle();
    const position = this.#position;
    const isLeaves = this.isTree && this.bytesToLeaves === 0 && length % SPAN_BYTES === 0;
    const hashed = Promise.all([arriving, isLeaves || this.done]).then(([batch]) =>
      this.#submit(batch, range, isLeaves ? position : undefined),
    );
    this.#takeInTurn(length, isLeaves, hashed);
    return hashed.then(([, batch]) => batch);
  }

  async #submit(
    batch: Bytes,
    range: FileRange | undefined,
    leavesPosition: number | undefined,
  ): Promise<Hashed> {
    const [call, state] = [this.#call, this.state];
    const isLeaves = leavesPosition !== undefined;
    const parameters: DigestParameters = {
      facts: portableFacts(state.spec),
      config: portableConfig(state.config), // Byte strings matter only at a hash's start and end.
      position: leavesPosition ?? state.position,
      isLeaves,
      range,
    };
    const inputs = [
      copyOf(state.chain, call),
      isLeaves ? EMPTY : copyOf(state.pending, call),
      batch,
    ];
    const job = hashJob(call, digestTask, parameters, [state.spec.kernel], inputs);
    const outputs = await submit({ ...job, isBackground: true }, { signal: this.#signal });
    return outputs as Hashed;
  }

  #takeInTurn(length: number, isLeaves: boolean, hashed: Promise<Hashed>): void {
    this.#outstanding += length;
    this.done = Promise.all([hashed, this.done]).then(([[result]]) => {
      this.#signal.throwIfAborted();
      if (isLeaves) this.#join(result, length);
      else this.#resume(result, length);
      this.state.count(length);
      this.#outstanding -= length;
    });
    const wipeResult = () => hashed.then(([result]) => wipe(result)).catch(() => {});
    this.done.then(wipeResult, wipeResult);
  }

  #join(values: Bytes, length: number): void {
    const { state } = this;
    state.inKernel(false, (session) => {
      const loan = session.lend<{ hash_join: Transfer }>(values.length);
      loan.bytes.set(values, loan.window);
      loan.kernel.hash_join(loan.state, loan.config, state.position, loan.window, values.length);
    });
    state.position += length;
  }

  /** Takes the state that a job left after `length` more bytes. */
  #resume(after: Bytes, length: number): void {
    const { state } = this;
    const chain = after.subarray(0, state.chain.length);
    const pending = after.subarray(chain.length);
    const position = state.position + state.pending.length + length - pending.length;
    state.store({ position, chain, pending });
  }
}

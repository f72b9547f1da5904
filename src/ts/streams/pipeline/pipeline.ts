import { type Bytes, EMPTY, wipe } from '../../common/bytes.js';
import type { HashState } from '../../hashers/state.js';
import type { FileRange } from '../../platform/types.js';
import { returnBatch, wipeSpareBatches } from './batches.js';
import { Stage } from './stage.js';

/**
 * Passes each batch from hash to hash on the pool's workers. So the input is read once, and several
 * hashes run side by side, each on another batch.
 */
export class Pipeline {
  readonly #stages: readonly Stage[];
  /** How much input every state has taken in. */
  bytesDone = 0;
  readonly #stopper = new AbortController();
  /** For each batch that is under way, the oldest first: settles when every state has it. */
  readonly #underWay: Promise<unknown>[] = [];

  constructor(call: string, states: readonly HashState[]) {
    this.#stages = states.map((state) => new Stage(call, state, this.#stopper.signal));
  }

  /** How many batches are under way. One that failed stays so. */
  get length(): number {
    return this.#underWay.length;
  }

  get hasTree(): boolean {
    return this.#stages.some(({ isTree }) => isTree);
  }

  /** How long the next batch should be so that a tree gets to its leaves. 0 if any length will do. */
  get bytesToLeaves(): number {
    return this.#stages.find(({ isTree }) => isTree)?.bytesToLeaves ?? 0;
  }

  /**
   * Takes over a batch from `borrowBatch`. With a `range`, the first stage fills the batch from
   * there. Without a batch, each stage reads the range for itself.
   */
  add(batch: Bytes | undefined, range?: FileRange): void {
    const length = range ? range.end - range.start : (batch as Bytes).length;
    let passed = Promise.resolve(batch ?? EMPTY);
    for (const [i, stage] of this.#stages.entries()) {
      const arriving = passed;
      passed = stage.add(length, arriving, i === 0 || !batch ? range : undefined);
      // A job that fails wipes its batch, but the stage may have failed before there was a job.
      passed.catch(() => arriving.then(wipe)).catch(() => {});
    }
    const done = Promise.all([
      batch ? this.#giveBack(passed) : passed,
      ...this.#stages.map((stage) => stage.done),
    ]).then(() => {
      this.#underWay.splice(this.#underWay.indexOf(done), 1);
      this.bytesDone += length;
    });
    done.catch(() => {}); // A failure is heard through `next`.
    this.#underWay.push(done);
  }

  async #giveBack(passed: Promise<Bytes>): Promise<void> {
    returnBatch(await passed.catch(() => undefined));
    if (this.#stopper.signal.aborted) wipeSpareBatches();
  }

  /** Settles when there is one batch less under way. */
  async next(): Promise<void> {
    await this.#underWay[0];
  }

  /** Settles when the states have all that was added. */
  async flush(): Promise<void> {
    await Promise.all(this.#underWay);
  }

  /** Stops the work that is left, and wipes every buffer. */
  close(): void {
    this.#stopper.abort();
    wipeSpareBatches();
  }
}

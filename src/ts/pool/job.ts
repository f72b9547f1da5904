import { now, presentContext, startTimer } from '#platform';
import { type Bytes, wipe } from '../common/bytes.js';
import type { JobSpec, ProgressCallback } from '../task/contract.js';
import { watchAbort } from './abort.js';
import type { JobOptions } from './controls.js';
import type { JobOutcome } from './settings.js';

/**
 * How long a cancelled job's promise waits for its memory to be wiped. Wiping gigabytes takes
 * longer, and then goes on after the rejection.
 */
const WIND_DOWN_MS = 20;

let arrivals = 0;

/** The caller's side of a job: its promise, signal and progress callback. */
export class Job {
  spec: JobSpec;
  readonly arrival = arrivals++;
  readonly arrivedAt = now();
  startedAt: number | undefined;
  /** The caller's callbacks run in the context of its call. */
  readonly inContext = presentContext();
  outcome: JobOutcome = 'failed';
  readonly result: Promise<Bytes[]>;
  /** Set by whoever holds the job: makes it call `end` soon. Undefined once it has ended. */
  stop: (() => void) | undefined;
  /** Called when no thread works on the job any more, however it went. */
  readonly onEnded: (() => void)[] = [];
  /** Set when a worker could not read its input. */
  mustRunHere = false;
  /** Set while the job is queued. */
  leaveQueue!: () => void;

  readonly #onProgress: ProgressCallback | undefined;
  #reported = 0;
  #failure: { readonly reason: unknown } | undefined;
  #resolve!: (outputs: Bytes[]) => void;
  #reject!: (reason: unknown) => void;
  #unwatch: (() => void) | undefined;

  constructor(spec: JobSpec, { signal, onProgress }: JobOptions) {
    this.spec = spec;
    this.#onProgress = onProgress;
    this.result = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
    this.#unwatch = signal && watchAbort(signal, () => this.cancel(signal.reason, 'aborted'));
  }

  get wantsProgress(): boolean {
    return this.#onProgress !== undefined;
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  /** Takes the job out of the queue, to run. */
  start(): void {
    this.leaveQueue();
    this.startedAt ??= now();
  }

  /** Passes on progress, unless the job is being redone and has not caught up. A callback that throws ends the job. */
  report(fraction: number): void {
    if (this.#failure || fraction <= this.#reported) return;
    this.#reported = fraction;
    try {
      const onProgress = this.#onProgress;
      if (onProgress) this.inContext(() => onProgress(fraction));
    } catch (error) {
      this.cancel(error);
    }
  }

  /** Dooms the job to reject with `reason`, unless it already has one. */
  fail(reason: unknown): void {
    this.#failure ??= { reason };
  }

  /** Fails the job and stops its work. */
  cancel(reason: unknown, outcome: JobOutcome = 'failed'): void {
    if (this.#failure) return;
    this.outcome = outcome;
    this.fail(reason);
    this.stop?.();
    if (this.stop) startTimer(WIND_DOWN_MS, () => this.#reject(reason));
  }

  /** The work is over. Without outputs, `fail` or `cancel` has given the reason. */
  end(outputs?: readonly Bytes[]): void {
    this.stop = undefined;
    // An input whose buffer comes back as an output is the caller's to reuse, and then to wipe.
    wipe(
      ...this.spec.inputs.filter(
        (input) => !outputs?.some(({ buffer }) => buffer === input.buffer),
      ),
    );
    if (outputs) this.report(1);
    this.#unwatch?.();
    if (outputs && !this.#failure) {
      this.outcome = 'completed';
      // In a sandbox such as Jest's, a worker's array is no instance of this realm's Uint8Array.
      this.#resolve(
        outputs.map(({ buffer, byteOffset, length }) => new Uint8Array(buffer, byteOffset, length)),
      );
    } else {
      for (const { buffer } of outputs ?? []) wipe(new Uint8Array(buffer));
      this.#reject(this.#failure?.reason);
    }
    for (const callback of this.onEnded) callback();
  }
}

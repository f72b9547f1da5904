import { keepContext, startTimer } from '#platform';
import { type Bytes, wipe } from '../common/bytes.js';
import { watchAbort } from './abort.js';
import type { JobOptions } from './controls.js';
import type { Order, ProgressCallback } from './task.js';

/**
 * How long a cancelled job's promise waits for its memory to be wiped. Wiping gigabytes takes
 * longer, and then goes on after the rejection.
 */
const WIND_DOWN_MS = 20;

let arrivals = 0;

/** The caller's side of a job: its promise, signal and progress callback. */
export class Job {
  readonly order: Order;
  readonly arrival = arrivals++;
  readonly result: Promise<Bytes>;
  /** Set by whoever holds the job: makes it call `end` soon. */
  stop!: () => void;

  private readonly onProgress: ProgressCallback | undefined;
  private failure: { readonly reason: unknown } | undefined;
  private resolve!: (output: Bytes) => void;
  private reject!: (reason: unknown) => void;
  private ended: Promise<void> | undefined;
  private markEnded: (() => void) | undefined;
  private unwatch: (() => void) | undefined;

  constructor(order: Order, { signal, onProgress }: JobOptions) {
    this.order = order;
    this.onProgress = onProgress && keepContext(onProgress);
    this.result = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
    this.unwatch = signal && watchAbort(signal, () => this.cancel(signal.reason));
  }

  get wantsProgress(): boolean {
    return this.onProgress !== undefined;
  }

  get hasFailed(): boolean {
    return this.failure !== undefined;
  }

  /** For a job that has not ended: resolves when no thread works on it any more, however it went. */
  untilEnded(): Promise<void> {
    this.ended ??= new Promise((resolve) => {
      this.markEnded = resolve;
    });
    return this.ended;
  }

  /** A callback that throws ends the job with its error. */
  report(fraction: number): void {
    try {
      const { onProgress } = this;
      if (!this.failure) onProgress?.(fraction);
    } catch (error) {
      this.cancel(error);
    }
  }

  /** Dooms the job to reject with `reason`, unless it already has one. */
  fail(reason: unknown): void {
    this.failure ??= { reason };
  }

  /** Fails the job and stops its work. */
  cancel(reason: unknown): void {
    if (this.failure) return;
    this.fail(reason);
    startTimer(WIND_DOWN_MS, () => this.reject(reason));
    this.stop();
  }

  /** The work is over. Without an output, `fail` or `cancel` has given the reason. */
  end(output?: Bytes): void {
    this.stop = () => {};
    wipe(...this.order.inputs);
    if (output) this.report(1);
    this.unwatch?.();
    if (output && !this.failure) {
      // In a sandbox such as Jest's, a worker's array is no instance of this realm's Uint8Array.
      this.resolve(new Uint8Array(output.buffer, output.byteOffset, output.length));
    } else {
      wipe(output && new Uint8Array(output.buffer));
      this.reject(this.failure?.reason);
    }
    this.markEnded?.();
  }
}

import { now } from '#platform';
import { watchAbort } from '../pool/abort.js';
import { PROGRESS_MS } from '../task/steps.js';
import type { StreamOptions } from './options.js';

/** Counts one call's bytes for its `onProgress`, and cuts its waits short on abort. */
export class Progress {
  readonly #options: StreamOptions;
  #size: number | undefined;
  #bytes = 0;
  #reported = 0;
  #reportedAt = 0;
  /** The `reject` of each pending `wait`. One shared promise in their place would keep finished waits alive. */
  readonly #interrupts = new Set<(reason: unknown) => void>();
  readonly #unwatch: (() => void) | undefined;

  constructor({ signal, onProgress, size }: StreamOptions) {
    this.#options = { signal, onProgress };
    this.#size = size;
    this.#unwatch =
      signal &&
      watchAbort(signal, () => {
        for (const interrupt of this.#interrupts) interrupt(signal.reason);
      });
  }

  /** Takes the size that the source claims, unless the caller gave one. */
  expect(size: number | undefined): void {
    this.#size ??= size;
  }

  /** Takes bytes that will never be read out of the size. */
  forgo(length: number): void {
    if (this.#size !== undefined) this.#size -= length;
  }

  add(length: number): void {
    this.#bytes += length;
    const [bytes, size, reported] = [this.#bytes, this.#size, this.#reported];
    const { onProgress } = this.#options;
    if (
      !onProgress ||
      bytes === reported ||
      (reported > 0 && now() - this.#reportedAt < PROGRESS_MS)
    )
      return;
    this.#reported = bytes;
    this.#reportedAt = now();
    // A source may hold more than it claims, and only its end shows that all is read.
    if (bytes !== size)
      onProgress(size !== undefined && bytes < size ? bytes / size : undefined, bytes);
  }

  throwIfAborted(): void {
    const { signal } = this.#options;
    if (signal?.aborted) throw signal.reason;
  }

  /** Reports the end. It throws if the call was aborted, by that report too. */
  finish(): void {
    const { onProgress } = this.#options;
    onProgress?.(1, this.#bytes);
    this.throwIfAborted();
  }

  /** Starts something and waits for it, unless or until the signal is aborted. */
  wait<Result>(start: () => Result | PromiseLike<Result>): Result | PromiseLike<Result> {
    const { signal } = this.#options;
    if (!signal) return start();
    if (signal.aborted) throw signal.reason;
    return new Promise((resolve, reject) => {
      this.#interrupts.add(reject);
      Promise.resolve(start())
        .then(resolve, reject)
        .then(() => this.#interrupts.delete(reject));
    });
  }

  close(): void {
    this.#unwatch?.();
  }
}

/** A controller that follows the caller's signal, with which a loop can also stop its own work. */
export function stopperFor(signal: AbortSignal | undefined) {
  const stopper = new AbortController();
  const unwatch = signal && watchAbort(signal, () => stopper.abort(signal.reason));
  if (signal?.aborted) stopper.abort(signal.reason);
  return { stopper, unwatch };
}

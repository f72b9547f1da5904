import { sinkFor } from '../choose-sink.js';
import { MIN_WORKER_BYTES } from '../pipeline/hash-range.js';
import type { Progress } from '../progress.js';
import type { Sink } from '../pump/pump.js';
import type { Targets } from '../targets.js';
import type { PartQueue } from './part-queue.js';

/** One call's cutting of a source into parts. */
export interface Cutting {
  readonly call: string;
  readonly partSize: number;
  readonly firstPart: number;
  readonly queue: PartQueue;
  readonly progress: Progress;
  /** Fresh states for one more part. */
  newTargets(): Targets;
}

/** A source of this size may have no part left, but to begin beyond that shows another source or `partSize`. */
export function checkFirstPart({ call, partSize, firstPart }: Cutting, size: number): void {
  const parts = Math.max(1, Math.ceil(size / partSize));
  if (firstPart > parts)
    throw new RangeError(
      `${call}: firstPart must be at most ${parts}, the number of the source's parts, got ${firstPart}`,
    );
}

interface OpenPart {
  readonly targets: Targets;
  readonly sink: Sink;
}

/** Cuts a stream into parts. Workers go on with one part while the next is being read. */
export class PartsSink implements Sink {
  readonly #cutting: Cutting;
  #part: OpenPart | undefined;
  #index: number;
  #length = 0;
  /** Where the input is in the whole source, until it has reached the first part. */
  #skipped: number;

  /** The input begins `start` bytes into the source. */
  constructor(cutting: Cutting, start = 0) {
    this.#cutting = cutting;
    this.#index = cutting.firstPart;
    this.#skipped = start;
  }

  write(input: Uint8Array): number {
    const { partSize, firstPart, queue } = this.#cutting;
    const unwanted = Math.min(firstPart * partSize - this.#skipped, input.length);
    this.#skipped += unwanted;
    if (unwanted > 0) return unwanted;
    if (!this.#part && queue.isFull) return 0;
    const taken = this.#begin().sink.write(input.subarray(0, partSize - this.#length));
    this.#length += taken;
    if (this.#length === partSize) this.#finishPart();
    return taken;
  }

  async drain(): Promise<void> {
    const { queue } = this.#cutting;
    if (this.#part) await this.#part.sink.drain?.();
    else if (queue.isFull) await queue.nextTaken();
  }

  async end(): Promise<void> {
    // An empty source has one empty part.
    if (this.#part || this.#index === 0) this.#finishPart();
    else checkFirstPart(this.#cutting, this.#skipped);
  }

  close(): void {
    this.#part?.sink.close?.();
    this.#part?.targets.close();
  }

  #begin(): OpenPart {
    if (this.#part) return this.#part;
    const { call, partSize, newTargets } = this.#cutting;
    const targets = newTargets();
    targets.preferPlatform(partSize);
    const sink = sinkFor(call, targets, partSize < MIN_WORKER_BYTES ? Infinity : 0);
    this.#part = { targets, sink };
    return this.#part;
  }

  #finishPart(): void {
    const { partSize, queue, progress } = this.#cutting;
    const { targets, sink } = this.#begin();
    const place = { index: this.#index, offset: this.#index * partSize, length: this.#length };
    async function finish() {
      try {
        await progress.wait(() => sink.end?.());
        return { ...place, digests: targets.digests() };
      } finally {
        sink.close?.();
        targets.close();
      }
    }
    this.#part = undefined;
    this.#index++;
    this.#length = 0;
    queue.add(finish());
  }
}

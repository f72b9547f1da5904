import { MIN_WORKER_BYTES } from '../pipeline/hash-range.js';
import { PoolSink } from '../pipeline/pool-sink.js';
import type { Progress } from '../progress.js';
import { directSink, type Sink } from '../pump/sink.js';
import type { Targets } from '../targets.js';
import type { PartQueue } from './part-queue.js';

/** One call's cutting of a source into parts. */
export interface Cutting {
  readonly call: string;
  readonly partSize: number;
  readonly queue: PartQueue;
  readonly progress: Progress;
  /** Fresh states for one more part. */
  newTargets(): Targets;
}

/** Cuts a stream into parts. Workers go on with one part while the next is being read. */
export class PartsSink implements Sink {
  private readonly cutting: Cutting;
  private part: { readonly targets: Targets; readonly sink: Sink } | undefined;
  private index = 0;
  private length = 0;

  constructor(cutting: Cutting) {
    this.cutting = cutting;
  }

  write(input: Uint8Array): number {
    const { partSize, queue } = this.cutting;
    if (!this.part && queue.isFull) return 0;
    const taken = this.begin().sink.write(input.subarray(0, partSize - this.length));
    this.length += taken;
    if (this.length === partSize) this.finishPart();
    return taken;
  }

  async drain(): Promise<void> {
    const { queue } = this.cutting;
    if (this.part) await this.part.sink.drain?.();
    else if (queue.isFull) await queue.nextTaken();
  }

  async end(): Promise<void> {
    // An empty source has one empty part.
    if (this.part || this.index === 0) this.finishPart();
  }

  close(): void {
    this.part?.sink.close?.();
    this.part?.targets.close();
  }

  private begin(): NonNullable<PartsSink['part']> {
    if (this.part) return this.part;
    const { call, partSize, newTargets } = this.cutting;
    const targets = newTargets();
    const sink =
      partSize < MIN_WORKER_BYTES
        ? directSink(targets.states)
        : new PoolSink(call, targets.states, 0);
    this.part = { targets, sink };
    return this.part;
  }

  private finishPart(): void {
    const { partSize, queue, progress } = this.cutting;
    const { targets, sink } = this.begin();
    const place = { index: this.index, offset: this.index * partSize, length: this.length };
    async function finish() {
      try {
        await progress.wait(() => sink.end?.());
        return { ...place, digests: targets.digests() };
      } finally {
        sink.close?.();
        targets.close();
      }
    }
    this.part = undefined;
    this.index++;
    this.length = 0;
    queue.add(finish());
  }
}

import type { Bytes } from '../../common/bytes.js';
import { Wake } from '../../common/queue.js';
import { spareThreads } from '../../pool/api.js';

/** One part of a file or stream, and its digests in the shape in which the hashes were given. */
export interface HashedPart<Result = Bytes> {
  /** The number of the part, counted from 0. */
  readonly index: number;
  /** Where the part starts in the source, in bytes. */
  readonly offset: number;
  /** Its length in bytes. Only the last part can be shorter than `partSize`. */
  readonly length: number;
  /** One digest, or an array of them if an array of hashes was given. */
  readonly digests: Result;
}

export type AnyPart = HashedPart<Bytes | Bytes[]>;

/** Parts that are being hashed or are waiting to be taken, in order. It holds back whoever adds them. */
export class PartQueue {
  readonly #parts: Promise<AnyPart>[] = [];
  #hasEnded = false;
  readonly #taker = new Wake();
  readonly #adder = new Wake();

  /** One more than can run, so that a worker's next part is ready when it finishes one. */
  get isFull(): boolean {
    return this.#parts.length > Math.max(spareThreads(), 1);
  }

  /** Resolves once a part has been taken. */
  nextTaken(): Promise<void> {
    return this.#adder.next();
  }

  add(part: Promise<AnyPart>): void {
    part.catch(() => {}); // `take` awaits the part in its turn.
    this.#parts.push(part);
    this.#taker.wake();
  }

  end(): void {
    this.#hasEnded = true;
    this.#taker.wake();
  }

  /** The next part, or undefined after the last. */
  async take(): Promise<AnyPart | undefined> {
    while (this.#parts.length === 0 && !this.#hasEnded) await this.#taker.next();
    const part = await this.#parts[0];
    this.#parts.shift();
    this.#adder.wake();
    return part;
  }

  /** Resolves once no part is being hashed. */
  settled(): Promise<unknown> {
    return Promise.allSettled(this.#parts);
  }
}

import type { Steps } from './task.js';

// The words of a schedule. They are 64 bits wide because a job may have more than 2^32 parts.
const CLAIMED = 0;
const FINISHED = 1;
/** One word for each seat, set while its thread may be touching the job's memory. */
const BUSY = 2;

/** The value of CLAIMED once no more parts may be started. */
const CLOSED = -1n;

/** The longest that a waiting thread goes without looking at its messages. */
const WAIT_MS = 1;

/** A schedule as it is posted to a helper. */
export interface SchedulePlan {
  readonly words: BigInt64Array;
  readonly rounds: number;
  readonly width: number;
}

/**
 * Deals out a job's parts, in rounds: no part starts until every part of the rounds before it is
 * finished. A thread claims a part only when it can start at once, so the job is right with any
 * number of threads, which may come and go, and never waits for one that has not arrived.
 */
export class Schedule {
  readonly plan: SchedulePlan;
  private leaving = false;

  constructor(plan: SchedulePlan) {
    this.plan = plan;
  }

  static create(rounds: number, width: number, seats: number): Schedule {
    const bytes = 8 * (BUSY + seats);
    const buffer = seats > 1 ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes);
    return new Schedule({ words: new BigInt64Array(buffer), rounds, width });
  }

  /** Does parts until all are finished, the schedule is closed, or this thread is asked to leave. */
  *work(seat: number, doPart: (round: number, index: number) => Steps<void>): Steps<void> {
    const { words, rounds, width } = this.plan;
    const total = rounds * width;

    while (!this.leaving) {
      const claimed = Atomics.load(words, CLAIMED);
      const finished = Atomics.load(words, FINISHED);
      if (claimed === CLOSED || Number(finished) === total) return;

      const part = Number(claimed);
      const index = part % width;
      if (Number(finished) < part - index) {
        Atomics.wait(words, FINISHED, finished, WAIT_MS);
        yield;
        continue;
      }

      // Set before the claim, so that `close` cannot miss a thread that has just won one.
      Atomics.store(words, BUSY + seat, 1n);
      if (Atomics.compareExchange(words, CLAIMED, claimed, claimed + 1n) === claimed) {
        for (const fraction of doPart((part - index) / width, index)) {
          yield (Number(Atomics.load(words, FINISHED)) + (fraction ?? 0)) / total;
          if (Atomics.load(words, CLAIMED) === CLOSED) return this.vacate(seat);
        }
        Atomics.add(words, FINISHED, 1n);
        Atomics.notify(words, FINISHED);
      }
      this.vacate(seat);
    }
  }

  /** Makes this thread's `work` end after the part that it is on. */
  leave(): void {
    this.leaving = true;
  }

  /** Marks a seat as no longer touching the memory. The owner does so for a helper that died. */
  vacate(seat: number): void {
    Atomics.store(this.plan.words, BUSY + seat, 0n);
    Atomics.notify(this.plan.words, BUSY + seat);
  }

  /** For the owner: stops all helpers, waits for them, and returns how many parts were started. */
  *close(): Steps<number> {
    const { words } = this.plan;
    const started = Atomics.exchange(words, CLAIMED, CLOSED);
    Atomics.notify(words, FINISHED);
    for (let word = BUSY + 1; word < words.length; word++) {
      while (Atomics.wait(words, word, 1n, WAIT_MS) !== 'not-equal') yield;
    }
    return Number(started);
  }
}

import type { Steps } from './task.js';

// The words of a schedule. They are 64 bits wide because a job may have more than 2^32 parts.
/** The number of the next part to claim, or CLOSED. */
const NEXT = 0;
/** One word for each seat: the number of the part that its thread holds, plus one, or 0. */
const SEATS = 1;

const CLOSED = -1n;

/** The longest that a waiting thread goes without looking at its messages. */
const WAIT_MS = 1;

/** In each of `rounds` rounds, each of `lanes` lanes has `pieces` parts. */
export interface Shape {
  readonly rounds: number;
  readonly lanes: number;
  readonly pieces: number;
}

/** A schedule as it is posted to a helper. */
export interface SchedulePlan extends Shape {
  readonly words: BigInt64Array;
}

/**
 * Deals out a job's parts, numbered by round, then piece, then lane. A part starts once all earlier
 * rounds are finished, and the earlier pieces of its lane.
 *
 * A thread claims a part only when it can start at once, so the job is right with any number of
 * threads, which may come and go, and never waits for one that has not arrived.
 */
export class Schedule {
  readonly plan: SchedulePlan;
  private leaving = false;

  constructor(plan: SchedulePlan) {
    this.plan = plan;
  }

  static create(shape: Shape, seats: number): Schedule {
    const bytes = 8 * (SEATS + seats);
    const buffer = seats > 1 ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes);
    return new Schedule({ ...shape, words: new BigInt64Array(buffer) });
  }

  /** Does parts until all are finished, the schedule is closed, or this thread is asked to leave. */
  *work(
    seat: number,
    doPart: (round: number, lane: number, piece: number) => Steps<void>,
  ): Steps<void> {
    const { words, rounds, lanes, pieces } = this.plan;
    const total = rounds * pieces * lanes;

    while (!this.leaving) {
      const next = Atomics.load(words, NEXT);
      if (next === CLOSED) return;
      const part = Number(next);
      const lane = part % lanes;
      const piece = ((part - lane) / lanes) % pieces;

      if (this.waitsForPartsBelow(piece === 0 ? part - lane : part - lanes + 1)) {
        yield;
        continue;
      }
      if (part === total) return;

      // Set before the claim, so that no thread can see the part as claimed and yet not held.
      Atomics.store(words, SEATS + seat, next + 1n);
      if (Atomics.compareExchange(words, NEXT, next, next + 1n) === next) {
        for (const fraction of doPart(Math.floor(part / (pieces * lanes)), lane, piece)) {
          yield (part + (fraction ?? 0)) / total;
          if (Atomics.load(words, NEXT) === CLOSED) break;
        }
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
    Atomics.store(this.plan.words, SEATS + seat, 0n);
    Atomics.notify(this.plan.words, SEATS + seat);
  }

  /** For the owner: stops all helpers, waits for them, and returns how many parts were started. */
  *close(): Steps<number> {
    const started = Atomics.exchange(this.plan.words, NEXT, CLOSED);
    this.vacate(0);
    while (this.waitsForPartsBelow(Infinity)) yield;
    return Number(started);
  }

  /** If a thread holds a part with a number below `end`, waits a little for it and returns true. */
  private waitsForPartsBelow(end: number): boolean {
    const { words } = this.plan;
    for (let word = SEATS; word < words.length; word++) {
      const held = Atomics.load(words, word);
      if (held === 0n || Number(held) > end) continue;
      Atomics.wait(words, word, held, WAIT_MS);
      return true;
    }
    return false;
  }
}

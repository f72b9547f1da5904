import type { DoPart, Shape, Steps } from './task.js';

// The words of a schedule. They are 64 bits wide because a job may have more than 2^32 parts.
/** The number of the next part to claim, or CLOSED. */
const NEXT = 0;
/** One word for each seat: the number of the part that its thread holds, plus one, or 0. */
const SEATS = 1;

const CLOSED = -1n;

/** The longest that a waiting thread goes without looking at its messages. */
const WAIT_MS = 1;

/**
 * Deals out a job's parts, numbered by round, then piece, then lane.
 *
 * A thread claims a part only when it can start at once, so the job is right with any number of
 * threads, which may come and go, and never waits for one that has not arrived.
 */
export type Schedule = BigInt64Array;

export function newSchedule(seats: number): Schedule {
  return new BigInt64Array(new (seats > 1 ? SharedArrayBuffer : ArrayBuffer)(8 * (SEATS + seats)));
}

/** Marks a seat as no longer touching the memory. The owner does so for a helper that died. */
export function vacate(schedule: Schedule, seat: number): void {
  Atomics.store(schedule, SEATS + seat, 0n);
  Atomics.notify(schedule, SEATS + seat);
}

/** If a thread holds a part with a number below `end`, waits a little for it and returns true. */
function waitsForPartsBelow(schedule: Schedule, end: number): boolean {
  for (let word = SEATS; word < schedule.length; word++) {
    const held = Atomics.load(schedule, word);
    if (held === 0n || held > end) continue;
    Atomics.wait(schedule, word, held, WAIT_MS);
    return true;
  }
  return false;
}

/** Does parts until all are finished, the schedule is closed, or this thread is to leave. */
export function* claimParts(
  schedule: Schedule,
  seat: number,
  { rounds, lanes, pieces }: Shape,
  doPart: DoPart,
  isLeaving?: () => boolean,
): Steps<void> {
  const total = rounds * pieces * lanes;
  while (!isLeaving?.()) {
    const next = Atomics.load(schedule, NEXT);
    if (next === CLOSED) return;
    const part = Number(next);
    const lane = part % lanes;
    const piece = ((part - lane) / lanes) % pieces;

    if (waitsForPartsBelow(schedule, piece === 0 ? part - lane : part - lanes + 1)) {
      yield;
      continue;
    }
    if (part === total) return;

    // Set before the claim, so that no thread can see the part as claimed and yet not held.
    Atomics.store(schedule, SEATS + seat, next + 1n);
    if (Atomics.compareExchange(schedule, NEXT, next, next + 1n) === next) {
      for (const fraction of doPart(Math.floor(part / (pieces * lanes)), lane, piece)) {
        yield (part + (fraction ?? 0)) / total;
        if (Atomics.load(schedule, NEXT) === CLOSED) break;
      }
    }
    vacate(schedule, seat);
  }
}

/** For the owner: stops all helpers, and waits for them. */
export function* close(schedule: Schedule): Generator<undefined> {
  Atomics.store(schedule, NEXT, CLOSED);
  vacate(schedule, 0);
  while (waitsForPartsBelow(schedule, Infinity)) yield;
}

// How the threads of a job share its parts, with no lock. test/native/schedule.pml models this.
import type { DoPart, Shape, Steps } from './contract.js';

/**
 * The words that a job's threads share. They have 64 bits because a job may have more than 2^32
 * parts. Parts are numbered by round, then piece, then lane.
 *
 * A thread claims a part only when it can start at once. So the job is right with any number of
 * threads, which may come and go, and it never waits for one that has not arrived.
 *
 * A thread touches the job's memory only while its slot is taken, and takes its slot only while the
 * schedule is open. So once the owner has closed it, the memory is free for another job.
 */
export type Schedule = BigInt64Array;

/** The word that holds the number of the next part to claim, or CLOSED. */
const NEXT = 0;
/** From here on, a slot for each thread: FREE, VISITING, or the number of its part plus one. */
const SLOTS = 1;

const CLOSED = -1n;
const FREE = 0n;
/** In the memory, but not on a part. It is above every part, so only `close` waits for it. */
const VISITING = 0x4000_0000_0000_0000n;

/** The longest that a waiting thread goes without looking at its messages. */
const WAIT_MS = 1;

export function newSchedule(slots: number): Schedule {
  return new BigInt64Array(new SharedArrayBuffer(8 * (SLOTS + slots)));
}

const isClosed = (schedule: Schedule) => Atomics.load(schedule, NEXT) === CLOSED;

/** Frees a thread's slot. The owner does so for a helper that died. */
export function vacate(schedule: Schedule, threadIndex: number): void {
  Atomics.store(schedule, SLOTS + threadIndex, FREE);
  Atomics.notify(schedule, SLOTS + threadIndex);
}

/** Runs `use`, which touches the memory outside any part, unless the schedule is closed. */
export function visit<Result>(
  schedule: Schedule,
  threadIndex: number,
  use: () => Result,
): Result | undefined {
  // Taken before looking, so that either this thread sees CLOSED or the owner sees the slot.
  Atomics.store(schedule, SLOTS + threadIndex, VISITING);
  try {
    return isClosed(schedule) ? undefined : use();
  } finally {
    vacate(schedule, threadIndex);
  }
}

/** If a thread holds a part with a number below `end`, waits a little for it and returns true. */
function waitsForPartsBelow(schedule: Schedule, end: number): boolean {
  for (let word = SLOTS; word < schedule.length; word++) {
    const held = Atomics.load(schedule, word);
    if (held === FREE || held > end) continue;
    Atomics.wait(schedule, word, held, WAIT_MS);
    return true;
  }
  return false;
}

/** Does parts until all are finished, the schedule is closed, or this thread is to leave. */
export function* claimParts(
  schedule: Schedule,
  threadIndex: number,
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
    Atomics.store(schedule, SLOTS + threadIndex, next + 1n);
    if (Atomics.compareExchange(schedule, NEXT, next, next + 1n) === next) {
      for (const fraction of doPart(Math.floor(part / (pieces * lanes)), lane, piece)) {
        yield (part + fraction) / total;
        if (isClosed(schedule)) break;
      }
    }
    vacate(schedule, threadIndex);
  }
}

/** For the owner, at the end of every job: shuts the helpers out, and waits for those in the memory. */
export function* close(schedule: Schedule): Generator<undefined> {
  Atomics.store(schedule, NEXT, CLOSED);
  vacate(schedule, 0);
  while (waitsForPartsBelow(schedule, Infinity)) yield;
}

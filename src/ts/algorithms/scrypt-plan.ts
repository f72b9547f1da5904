// How scrypt's work is cut into parts. src/c/scrypt/scrypt.c maps them to blocks.
import type { KdfPlan, KnownAnswer } from '../kdf-driver/plan.js';

/** What scrypt costs. Each of the three changes the result. */
export interface ScryptCosts {
  /** Sets the memory, which is `128 * N * r` bytes, and the time with it. A power of two from 2. */
  N: number;
  /** The block size, in units of 128 bytes. Nearly everyone uses 8. */
  r: number;
  /**
   * How often the work is done. The runs may go on separate threads, each with that memory. The
   * number of threads never changes the result.
   */
  p: number;
}

/** The kernel counts in pairs of 64-byte blocks. */
const PAIRS_PER_KIB = 8;

/** About 3 ms of mixing. Threads meet after each round, and lose more than they gain by shorter ones. */
const MIN_ROUND_PAIRS = 32_768;

/** Enough for a helper to join or leave part-way, and for the wipe to be a small share of the progress. */
const MAX_MIXING_ROUNDS = 16;

/** B, and for each lane a V with one row to spare. */
export const memoryKiBOf = ({ N, r, p }: ScryptCosts, lanes: number): number =>
  Math.ceil((r * (p + lanes * (N + 1))) / PAIRS_PER_KIB);

/** A lane for each thread, but no more of them than make the job shorter, or than fit in `maxKiB`. */
export function planScrypt(costs: ScryptCosts, maxThreads: number, maxKiB: number): KdfPlan {
  const { N, r, p } = costs;
  const pairsPerRow = 2 * N * r;
  let mostLanes = pairsPerRow * p >= MIN_ROUND_PAIRS ? maxThreads : 1;
  while (mostLanes > 1 && memoryKiBOf(costs, mostLanes) > maxKiB) mostLanes--;

  const rowsPerLane = Math.ceil(p / mostLanes);
  const lanes = Math.ceil(p / rowsPerLane);
  const mixingRounds = Math.min(
    Math.ceil((rowsPerLane * pairsPerRow) / MIN_ROUND_PAIRS),
    MAX_MIXING_ROUNDS,
  );
  return {
    memoryKiB: memoryKiBOf(costs, lanes),
    threads: lanes,
    rounds: 1 + mixingRounds,
    lanes,
    pieces: 1,
    parameters: [N, r, p, rowsPerLane, mixingRounds],
  };
}

/** N = 4, r = 2 and p = 1, by OpenSSL. */
export const KNOWN_ANSWER: KnownAnswer = {
  rounds: 2,
  lanes: 1,
  pieces: 1,
  parameters: [4, 2, 1, 1, 1],
  inputs: ['password', 'salt'],
  output: '\x88\x01\xfa\xa3\xb6\xc7\x4b\x95',
};

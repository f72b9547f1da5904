// Argon2's part in the race of its builds. Only Node has one, for the sake of its wide build.
import kernel from '#kdf-kernel/argon2';
import { EMPTY } from '../../common/bytes.js';
import { kdfJob } from '../../kdf/job.js';
import { runSync } from '../../task/local.js';
import { compile } from '../../wasm/compile.js';
import { countWork, type Lap } from '../../wasm/race.js';
import { type Argon2Parameters, toParameters } from './parameters.js';
import { KNOWN_ANSWER, planArgon2 } from './plan.js';

/** A block counts for a 32nd of its size, so that the race begins after some dozens of logins. */
const COUNTED_BYTES_PER_BLOCK = 32;

/** Under a millisecond, once it is optimised. */
const LAP_COSTS = { memoryKiB: 256, passes: 4, parallelism: 1 };

const lap: Lap = (build) => {
  const call = 'argon2id';
  const parameters = toParameters(LAP_COSTS, 'argon2id', 19, 32);
  const job = kdfJob(call, {
    kernel: { builds: [build], chosen: build, layout: kernel.layout },
    knownAnswer: KNOWN_ANSWER,
    inputs: [EMPTY, new Uint8Array(8), EMPTY, EMPTY],
    outputLength: parameters.outputLength,
    plan: (maxThreads) => planArgon2(parameters, maxThreads),
  });
  compile(call, build);
  return () => runSync(job);
};

/**
 * Counts a job that has ended. Not one that begins: a burst of calls would run all its laps at once,
 * before the engine could optimise any build.
 */
export function countJob({
  memoryKiB,
  passes,
}: Pick<Argon2Parameters, 'memoryKiB' | 'passes'>): void {
  countWork(kernel, memoryKiB * passes * COUNTED_BYTES_PER_BLOCK, lap);
}

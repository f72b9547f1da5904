// Argon2's part in the race of its builds. Only Node has one, for the sake of its wide build.
import kernel from '#kdf-kernel/argon2';
import { type Bytes, EMPTY } from '../../common/bytes.js';
import { runSync } from '../../task/local.js';
import type { Build } from '../../wasm/kernel.js';
import { countWork, isWide, runHeat } from '../../wasm/race.js';
import { type Argon2Costs, toParameters } from './parameters.js';
import { jobOf } from './plan.js';

/** A block counts for a 32nd of its size, so that the race begins after some dozens of logins. */
const COUNTED_BYTES_PER_BLOCK = 32;

/** About a millisecond, once it is optimised. */
const LAP_COSTS = { memoryKiB: 256, passes: 4, parallelism: 1 };

/** With no other build to fall back on, one that fails its known answer is distrusted, and throws. */
function lap(build: Build): Bytes {
  const parameters = toParameters(LAP_COSTS, 'argon2id', 19, 32);
  const inputs = [EMPTY, new Uint8Array(8), EMPTY, EMPTY];
  const alone = { builds: [build], chosen: build, layout: kernel.layout };
  return runSync(jobOf({ call: 'argon2id', parameters, inputs }, alone));
}

/**
 * Counts a job that has ended. Not one that begins: a burst of calls would run all its heats at once,
 * before the engine could optimise any build.
 */
export function countJob({ memoryKiB, passes }: Omit<Argon2Costs, 'parallelism'>): void {
  const eligible = countWork(kernel, memoryKiB * passes * COUNTED_BYTES_PER_BLOCK);
  // Traits rank the other builds well, and a lap in the cache would rank them worse.
  const entrants = eligible.filter((build, i) => i === 0 || isWide(build));
  if (entrants.length > 1) runHeat(kernel, entrants, lap);
}

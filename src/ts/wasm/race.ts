// Finds the fastest build by measuring, since processors differ in ways that no engine tells. On
// AMD's Zen 5, one chain of vector steps is slower than scalar code. With V8's revectorizer on, a
// wide build is the fastest.
//
// Now and then, as a kernel does real work, its builds run a heat: one after the other, each does
// the same small lap, which is timed. Each build keeps its best time. That leaves out the laps that
// were interrupted, or ran before the engine had optimised the code.
import { now, workersThatFit } from '#platform';
import type { Bytes } from '../common/bytes.js';
import type { Build, Kernel, Race } from './kernel.js';
import { FIRST_HEAT_AFTER_BYTES, HEAT_SPACING, HEATS_BEFORE_A_CHANGE } from './race-rules.js';
import { conditions, eligibleBuilds } from './select.js';

/** Counts a kernel's real work. If a heat is due, gives the builds that may run in it. */
export function countWork({ builds, race }: Kernel, bytes: number): readonly Build[] {
  if (!race) return [];
  race.bytes += bytes;
  if (race.bytes < (race.nextHeatAt ?? FIRST_HEAT_AFTER_BYTES)) return [];
  race.nextHeatAt = race.bytes * HEAT_SPACING;
  // Under `ulimit -v`, one more memory could take the address space that a login needs.
  if (IS_FOR_NODE && workersThatFit() < Infinity) return [];
  return eligibleBuilds(builds, conditions);
}

/** Times a lap of each entrant, and gives the results in the entrants' order. */
export function runHeat(
  kernel: Kernel,
  entrants: readonly Build[],
  lap: (build: Build) => Bytes,
): (Bytes | undefined)[] {
  if (++(kernel.race as Race).heats > HEATS_BEFORE_A_CHANGE) kernel.chosen = undefined;
  // The first lap also pays for cold caches and fresh memory, so its entrant runs again at the end.
  return [...entrants, entrants[0] as Build].map((build) => {
    try {
      const start = now();
      const result = lap(build);
      build.bestLapMs = Math.min(now() - start, build.bestLapMs ?? Infinity);
      return result;
    } catch {
      // The build was refused, or failed its known answer. That is no reason to fail the real work.
      return undefined;
    }
  });
}

export const isWide = ({ name }: Build) => name.endsWith('.wide');

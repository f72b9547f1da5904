// Finds the fastest build by measuring, since processors differ in ways that no engine tells. On
// AMD's Zen 5, one chain of vector steps is slower than scalar code. With V8's revectorizer on, a
// wide build is the fastest.
//
// As a kernel does real work, its builds take turns at a lap: a small, fixed piece of work that is
// timed and thrown away. Each build keeps its best time, which leaves out the laps that were
// interrupted, or ran before the engine had optimised the code. A coarse clock only makes builds tie.
import { now } from '#platform';
import type { Build, Kernel } from './kernel.js';
import { FIRST_LAP_AFTER_BYTES, LAP_SPACING } from './race-rules.js';
import { conditions, eligibleBuilds } from './select.js';

/** Readies a build for a lap, and gives the work to time. */
export type Lap = (build: Build) => () => void;

/** Counts a kernel's real work, and runs a lap if one is due. */
export function countWork(kernel: Kernel, bytes: number, lap: Lap): void {
  const { race } = kernel;
  if (!race) return;
  race.bytes += bytes;
  if (race.bytes < FIRST_LAP_AFTER_BYTES * LAP_SPACING ** race.laps) return;

  const builds = eligibleBuilds(kernel.builds, conditions);
  const build = builds[race.laps++ % builds.length] as Build;
  try {
    const work = lap(build);
    const start = now();
    work();
    // In its first lap a build only warms up.
    if (race.laps > builds.length)
      build.bestLapMs = Math.min(now() - start, build.bestLapMs ?? Infinity);
    kernel.chosen = undefined;
  } catch {
    // The engine refused the build or its memory. That is no reason to fail the real work.
  }
}

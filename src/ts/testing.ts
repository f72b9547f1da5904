// For this project's tests and benchmark, which load it by its path. The package does not export it.
import argon2Kernel from '#kdf-kernel/argon2';
import { countJob } from './algorithms/argon2/lap.js';
import { readConfig } from './hashes/config.js';
import { specOf } from './hashes/define.js';
import { countInput } from './hashes/lap.js';
import { changeConditions, kernelsInUse } from './wasm/select.js';

export * from './testing-kdf.js';
export { argon2Kernel };

/**
 * Makes each kernel that has such a build use it. The name is a build's, such as `simd`, or with its
 * kernel's, such as `argon2-memory64.simd`. Without a name, the choice is free again.
 */
export function forceBuild(name?: string): void {
  changeConditions({ forced: name && (name.includes('.') ? name : `.${name}`) });
}

/** The names of the builds that were chosen and compiled since the last `forceBuild`. */
export function buildsInUse(): string[] {
  return [...kernelsInUse].flatMap(({ chosen }) => (chosen?.module ? [chosen.name] : []));
}

/** Runs the race of a hash, or of 'argon2', far enough to settle it, as a long run of work would. */
export async function settleBuild(hash: unknown): Promise<void> {
  const spec = hash === 'argon2' ? undefined : specOf('settleBuild', hash);
  const { builds, race } = spec?.kernel ?? argon2Kernel;
  while (race && race.laps < 8 * builds.length) {
    if (spec) countInput(spec, readConfig('settleBuild', spec, undefined), Infinity);
    else countJob({ memoryKiB: Infinity, passes: 1 });
    race.bytes = 0;
    await new Promise((resolve) => setTimeout(resolve, 20)); // The engine optimises meanwhile.
  }
}

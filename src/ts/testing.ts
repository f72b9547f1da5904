// For this project's tests and benchmark, which load it by its path. The package does not export it.
import argon2Kernel from '#kdf-kernel/argon2';
import { countJob } from './algorithms/argon2/lap.js';
import { specOf } from './hashes/define.js';
import { countInput } from './hashes/lap.js';
import { MIN_COUNTED_BYTES } from './wasm/race-rules.js';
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

/** Runs the race of a hash, or of 'argon2', to an end, as a long run of work would. */
export async function settleBuild(hash: unknown): Promise<void> {
  const spec = hash === 'argon2' ? undefined : specOf('settleBuild', hash);
  const { race } = spec?.kernel ?? argon2Kernel;
  for (let heat = race?.heats ?? 8; race && heat < 8; heat++) {
    race.nextHeatAt = 0;
    if (spec) countInput(spec, MIN_COUNTED_BYTES);
    else countJob({ memoryKiB: 0, passes: 0 });
    race.nextHeatAt = Infinity;
    await new Promise((resolve) => setTimeout(resolve, 20)); // The engine optimises meanwhile.
  }
}

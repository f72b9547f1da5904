// For this project's tests and benchmark, which load it by its path. The package does not export it.
import { readConfig } from './hashes/config.js';
import { specOf } from './hashes/define.js';
import { countInput } from './hashes/lap.js';
import { changeConditions, kernelsInUse } from './wasm/select.js';

export * from './testing-kdf.js';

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

/** Runs a hash's race far enough to settle it, as some hundreds of MiB of work would. */
export async function settleBuild(hash: unknown): Promise<void> {
  if (typeof hash === 'string') return;
  const spec = specOf('settleBuild', hash);
  const config = readConfig('settleBuild', spec, undefined);
  for (let lap = 0; lap < 6 * spec.kernel.builds.length; lap++) {
    countInput(spec, config, Infinity);
    await new Promise((resolve) => setTimeout(resolve, 10)); // The engine optimises meanwhile.
  }
  if (spec.kernel.race) spec.kernel.race.bytes = 0;
}

import type { Build } from './kernel.js';
import type { Trait } from './traits.js';

/** What a choice depends on. */
export interface Conditions {
  has(trait: Trait): boolean | undefined;
  /** Builds that gave a wrong answer here. */
  readonly distrusted: readonly Build[];
  /** For tests: the end of the name of a build to take, whatever it needs. */
  forced?: string | undefined;
}

/** The first trusted build whose traits hold. The last is left if all are distrusted. */
export function chooseBuild(
  builds: readonly Build[],
  { has, distrusted, forced }: Conditions,
): Build {
  const trusted = builds.filter((build) => !distrusted.includes(build));
  return (
    trusted.find(({ name }) => forced && name.endsWith(forced)) ??
    trusted.find(({ needs }) => needs.every(has)) ??
    (builds.at(-1) as Build)
  );
}

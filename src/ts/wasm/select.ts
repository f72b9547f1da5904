// The one place that chooses among a kernel's builds.
import { HashlanesError } from '../common/errors.js';
import type { Build, Kernel } from './kernel.js';
import { WINNING_SHARE } from './race-rules.js';
import { simd, type Trait } from './traits.js';

/** What a choice depends on, beside the builds' own times. */
export interface Conditions {
  has(trait: Trait): boolean | undefined;
  /** Builds that gave a wrong answer here. */
  readonly distrusted: readonly Build[];
  /** For tests: the end of the name of a build to take, whatever it needs. */
  forced?: string | undefined;
}

/** The builds that may run, the likely best first. The last is left if all are distrusted. */
export function eligibleBuilds(
  builds: readonly Build[],
  { has, distrusted, forced }: Conditions,
): readonly Build[] {
  const trusted = builds.filter((build) => !distrusted.includes(build));
  const named = trusted.filter(({ name }) => forced && name.endsWith(forced));
  const able = named.length > 0 ? named : trusted.filter(({ needs }) => needs.every(has));
  return able.length > 0 ? able : builds.slice(-1);
}

/** The first build that may run, unless another has proved to be faster. */
export function chooseBuild(builds: readonly Build[], conditions: Conditions): Build {
  // A build that has not been timed neither wins nor loses.
  return eligibleBuilds(builds, conditions).reduce((leader, rival) =>
    (rival.bestLapMs ?? Infinity) < WINNING_SHARE * (leader.bestLapMs ?? 0) ? rival : leader,
  );
}

let isSimdAllowed = true;

export const conditions: Conditions = {
  has: (trait) => (trait !== simd || isSimdAllowed) && trait(),
  distrusted: [],
};

/** The kernels that have had a build chosen under the present conditions. */
export const kernelsInUse = /* @__PURE__ */ new Set<Kernel>();

/** The build of a kernel that this engine, this processor and the settings call for. */
export function selectBuild(kernel: Kernel): Build {
  if (!kernel.chosen) {
    kernel.chosen = chooseBuild(kernel.builds, conditions);
    kernelsInUse.add(kernel);
  }
  return kernel.chosen;
}

export function changeConditions(changes: Partial<Conditions>): void {
  Object.assign(conditions, changes);
  for (const kernel of kernelsInUse) kernel.chosen = undefined;
  kernelsInUse.clear();
}

export function allowSimd(isAllowed: boolean): void {
  isSimdAllowed = isAllowed;
  changeConditions({});
}

/** For a build that gave a wrong answer: has the next one chosen from now on. Throws if there is none. */
export function distrust(call: string, kernel: Kernel, build: Build): void {
  changeConditions({ distrusted: [...new Set([...conditions.distrusted, build])] });
  if (build !== kernel.builds.at(-1)) return;
  const reason = `this engine miscompiles ${build.name}, and there is no safer build`;
  throw new HashlanesError('WASM_UNAVAILABLE', `${call}: ${reason}`);
}

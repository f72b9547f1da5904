// Chooses each kernel's build, and keeps the choice until its conditions change.

import { HashlanesError } from '../common/errors.js';
import type { Build, Kernel } from './kernel.js';
import { simd, type Trait } from './traits.js';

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

let isSimdAllowed = true;

export const conditions: Conditions = {
  has: (trait) => (trait !== simd || isSimdAllowed) && trait(),
  distrusted: [],
};

/** The kernels that have had a build chosen under the present conditions. */
export const kernelsInUse = /* @__PURE__ */ new Set<Kernel>();

/** The build of a kernel that this engine, this processor and the settings call for. */
export function buildFor(kernel: Kernel): Build {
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

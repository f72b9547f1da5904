// Keeps each kernel's chosen build, and what the choice depends on.
import { HashlanesError } from '../common/errors.js';
import { type Conditions, chooseBuild } from './choose-build.js';
import type { Build, Kernel } from './kernel.js';
import { simd } from './traits.js';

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

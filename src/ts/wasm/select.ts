// The one place that chooses among a kernel's builds.
import { HashlanesError } from '../common/errors.js';
import type { Build, Kernel } from './kernel.js';
import { TRAITS, type Trait } from './traits.js';

/** What a choice depends on. */
export interface Conditions {
  has(trait: Trait): boolean | undefined;
  /** Builds that gave a wrong answer here. */
  readonly distrusted: readonly Build[];
  /** For tests: the end of the name of a build to take, whatever it needs. */
  forced?: string | undefined;
}

/** The best build that may run. The last one is taken even if it is distrusted, since no other is left. */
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
  has: (trait) => (trait !== 'simd' || isSimdAllowed) && TRAITS[trait](),
  distrusted: [],
};

/** The choices so far. Making one takes longer than hashing a short message. */
export const chosen = /* @__PURE__ */ new Map<Kernel, Build>();

/** The build of a kernel that this engine and the settings call for. */
export function selectBuild(kernel: Kernel): Build {
  let build = chosen.get(kernel);
  if (!build) {
    build = chooseBuild(kernel.builds, conditions);
    chosen.set(kernel, build);
  }
  return build;
}

export function changeConditions(changes: Partial<Conditions>): void {
  Object.assign(conditions, changes);
  chosen.clear();
}

export function allowSimd(isAllowed: boolean): void {
  isSimdAllowed = isAllowed;
  chosen.clear();
}

/** For a build that gave a wrong answer: has the next one chosen from now on. Throws if there is none. */
export function distrust(call: string, kernel: Kernel, build: Build): void {
  changeConditions({ distrusted: [...new Set([...conditions.distrusted, build])] });
  if (build !== kernel.builds.at(-1)) return;
  const reason = `this engine miscompiles ${build.name}, and there is no safer build`;
  throw new HashlanesError('WASM_UNAVAILABLE', `${call}: ${reason}`);
}

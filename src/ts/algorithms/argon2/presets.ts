import type { Argon2Costs } from './parameters.js';

function costs(memoryKiB: number, passes: number, parallelism: number): Readonly<Argon2Costs> {
  return Object.freeze({ memoryKiB, passes, parallelism });
}

export const DEFAULT_COSTS = /* @__PURE__ */ costs(65_536, 3, 4);

/** Recommended costs for Argon2id. Their values never change, so keys may depend on them. */
export const presets = /* @__PURE__ */ Object.freeze({
  /** 19 MiB, 2 passes, 1 lane: OWASP's minimum, for busy servers. */
  owasp: /* @__PURE__ */ costs(19_456, 2, 1),
  /** 64 MiB, 3 passes, 4 lanes: RFC 9106's second choice, and the default of `hashPassword`. */
  rfc9106LowMemory: DEFAULT_COSTS,
  /** 2 GiB, 1 pass, 4 lanes: RFC 9106's first choice, where that much memory is certain. */
  rfc9106HighMemory: /* @__PURE__ */ costs(2_097_152, 1, 4),
});

// The costs that a client accepts. Its parameters may come from a hostile server.
import {
  type Argon2Costs,
  type OptionalCosts,
  readOptionalCosts,
} from '../../algorithms/argon2/parameters.js';
import { presets } from '../../algorithms/argon2/presets.js';
import { HashlanesError } from '../../common/errors.js';
import { enforceLimits, type PasswordLimits, readLimits } from '../../kdf-driver/limits.js';

/** The highest and the lowest costs of a client's keys. */
export interface KeyCostBounds {
  /** Costs beyond these are `COST_LIMIT`. */
  limits?: PasswordLimits | undefined;
  /**
   * Costs below these are `COST_TOO_LOW`, so that a server cannot ask for a key that is cheap to guess
   * at. Both the memory and the work, which is memory times passes, must be as high. Default: `presets.owasp`.
   */
  minimum?: OptionalCosts | undefined;
}

export function enforceBounds(
  call: string,
  costs: Argon2Costs,
  given: Partial<Record<keyof KeyCostBounds, unknown>>,
): void {
  enforceLimits(call, costs, readLimits(call, given.limits));
  const least = readOptionalCosts(call, 'minimum', given.minimum, presets.owasp);
  function check(name: string, of: (costs: Argon2Costs) => number): void {
    if (of(costs) < of(least))
      throw new HashlanesError(
        'COST_TOO_LOW',
        `${call}: ${name} is ${of(costs)}, but the minimum is ${of(least)}`,
      );
  }
  check('memoryKiB', ({ memoryKiB }) => memoryKiB);
  check('memoryKiB * passes', ({ memoryKiB, passes }) => memoryKiB * passes);
}

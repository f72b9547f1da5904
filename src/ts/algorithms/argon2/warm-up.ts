import { workersStarted } from '../../pool/manage.js';
import { requestArgon2, runArgon2 } from './job.js';
import {
  type Argon2Costs,
  type OptionalCosts,
  readOptionalCosts,
  toParameters,
} from './parameters.js';
import { DEFAULT_COSTS } from './presets.js';

/** Enough blocks for an engine to finish optimising the kernel. */
const WARM_UP_BLOCKS = 16_384;

/** Hashes an empty password and drops the result. Callers time it, or want the warm pool that it leaves. */
export async function rehearse(
  call: string,
  costs: Argon2Costs,
  signal?: AbortSignal,
): Promise<void> {
  const parameters = toParameters(costs, 'argon2id', 19, 32);
  const request = requestArgon2(call, parameters, { password: '', salt: new Uint8Array(16) });
  await runArgon2({ ...request, isRehearsal: true }, { signal });
}

/** Focus events come in bursts, and each warm-up at the same time would take a memory of its own. */
const underWay = /* @__PURE__ */ new Map<string, Promise<unknown>>();

/**
 * Starts workers, lets the engine optimise, and touches memory, so that the next call at these
 * costs runs at full speed. The effect lasts for `idleTimeoutMs`.
 *
 * @example
 * passwordField.addEventListener('focus', () => warmUp());
 */
export async function warmUp(costs?: OptionalCosts): Promise<void> {
  const call = 'warmUp';
  const { memoryKiB, parallelism } = readOptionalCosts(call, 'costs', costs, DEFAULT_COSTS);
  const passes = Math.ceil(WARM_UP_BLOCKS / memoryKiB);

  const key = `${memoryKiB} ${parallelism}`;
  const warming =
    underWay.get(key) ??
    rehearse(call, { memoryKiB, passes, parallelism })
      .then(workersStarted)
      .finally(() => underWay.delete(key));
  underWay.set(key, warming);
  await warming;
}

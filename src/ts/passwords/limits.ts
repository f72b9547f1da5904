import type { Argon2Costs } from '../algorithms/argon2/parameters.js';
import { HashlanesError } from '../common/errors.js';
import { readInteger, readOptions } from '../common/options.js';

/**
 * The most that a password hash may cost, so that a damaged or planted one cannot exhaust a server.
 * `Infinity` lifts a limit.
 */
export interface PasswordLimits {
  /** Default: 2 ** 21, which is 2 GiB. */
  maxMemoryKiB?: number | undefined;
  /** The limit on `memoryKiB * passes`. Default: 2 ** 23. */
  maxWork?: number | undefined;
  /** Default: 1,024. */
  maxPasses?: number | undefined;
  /** Default: 256. */
  maxParallelism?: number | undefined;
}

type Limits = Record<keyof PasswordLimits, number>;

export const DEFAULT_LIMITS: Readonly<Limits> = {
  maxMemoryKiB: 2_097_152,
  maxWork: 8_388_608,
  maxPasses: 1024,
  maxParallelism: 256,
};

export function readLimits(call: string, value: unknown): Limits {
  if (value === undefined) return DEFAULT_LIMITS;
  const limits = { ...DEFAULT_LIMITS };
  const names = Object.keys(limits) as (keyof Limits)[];
  const given = readOptions(call, value, names, 'limits');
  for (const name of names) {
    if (given[name] === undefined) continue;
    limits[name] = readInteger(call, `limits.${name}`, given[name], [1, Infinity]);
  }
  return limits;
}

export function enforceLimits(call: string, costs: Argon2Costs, limits: Limits): void {
  function enforce(limit: keyof Limits, name: string, demand: number): void {
    if (demand <= limits[limit]) return;
    const message = `${call}: ${name} is ${demand}, but limits.${limit} is ${limits[limit]}`;
    throw new HashlanesError('COST_LIMIT', message);
  }
  enforce('maxMemoryKiB', 'memoryKiB', costs.memoryKiB);
  enforce('maxPasses', 'passes', costs.passes);
  enforce('maxParallelism', 'parallelism', costs.parallelism);
  enforce('maxWork', 'memoryKiB * passes', costs.memoryKiB * costs.passes);
}

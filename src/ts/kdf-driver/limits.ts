import { HashlanesError } from '../common/errors.js';
import { readInteger, readOptions } from '../common/options.js';

/**
 * The most that a hash or a key may cost, so that damaged or planted costs cannot exhaust a machine.
 * `Infinity` lifts a limit.
 */
export interface PasswordLimits {
  /** The limit on Argon2's `memoryKiB`. Default: 2 ** 21, which is 2 GiB. */
  maxMemoryKiB?: number | undefined;
  /** The limit on Argon2's `memoryKiB * passes`. Default: 2 ** 23. */
  maxWork?: number | undefined;
  /** The limit on Argon2's `passes`. Default: 1,024. */
  maxPasses?: number | undefined;
  /** The limit on Argon2's `parallelism`. Default: 256. */
  maxParallelism?: number | undefined;
  /** The limit on bcrypt's cost. Default: 16. */
  maxBcryptCost?: number | undefined;
  /** The limit on PBKDF2's iterations, summed over its blocks of output. Default: 10,000,000. */
  maxPbkdf2Work?: number | undefined;
  /** The limit on scrypt's `128 * N * r` bytes, in KiB. Default: 2 ** 20, which is 1 GiB. */
  maxScryptMemoryKiB?: number | undefined;
  /** The limit on scrypt's `128 * r * p` bytes, in KiB. Default: 2 ** 14, which is 16 MiB. */
  maxScryptBlocksKiB?: number | undefined;
  /** The limit on scrypt's `N * r * p`. Default: 2 ** 24. */
  maxScryptWork?: number | undefined;
  /** The limit on sha-crypt's rounds, times the password's length in units of 128 bytes. Default: 5,000,000. */
  maxShaCryptRounds?: number | undefined;
  /** The limit on the logarithm of phpass's rounds, which count once for each 128 bytes of the password. Default: 22. */
  maxPhpassCost?: number | undefined;
}

export type Limits = Record<keyof PasswordLimits, number>;

export const DEFAULT_LIMITS: Readonly<Limits> = {
  maxMemoryKiB: 2_097_152,
  maxWork: 8_388_608,
  maxPasses: 1024,
  maxParallelism: 256,
  maxBcryptCost: 16,
  maxPbkdf2Work: 10_000_000,
  maxScryptMemoryKiB: 1_048_576,
  maxScryptBlocksKiB: 16_384,
  maxScryptWork: 16_777_216,
  maxShaCryptRounds: 5_000_000,
  maxPhpassCost: 22,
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

/** `name` says what the demand is. */
function enforce(
  call: string,
  limits: Limits,
  limit: keyof Limits,
  name: string,
  demand: number,
): void {
  if (demand <= limits[limit]) return;
  throw new HashlanesError(
    'COST_LIMIT',
    `${call}: ${name} is ${demand}, but limits.${limit} is ${limits[limit]}`,
  );
}

export function enforceLimits(
  call: string,
  costs: Readonly<Record<'memoryKiB' | 'passes' | 'parallelism', number>>,
  limits: Limits,
): void {
  enforce(call, limits, 'maxMemoryKiB', 'memoryKiB', costs.memoryKiB);
  enforce(call, limits, 'maxPasses', 'passes', costs.passes);
  enforce(call, limits, 'maxParallelism', 'parallelism', costs.parallelism);
  enforce(call, limits, 'maxWork', 'memoryKiB * passes', costs.memoryKiB * costs.passes);
}

/** What a scheme's costs ask for, each under the name of its limit. */
export type Demands = { readonly [Name in keyof PasswordLimits]?: number };

export function enforceDemands(
  call: string,
  scheme: string,
  demands: Demands,
  limits: Limits,
): void {
  for (const [limit, demand] of Object.entries(demands))
    enforce(call, limits, limit as keyof Limits, `the cost of ${scheme}`, demand);
}

/** The option of the calls that derive a key. */
export interface LimitsOption {
  /**
   * For costs that are read from a file or a server: those beyond these fail with `COST_LIMIT`. Pass
   * `{}` for the default limits. Without this option there are none.
   */
  limits?: PasswordLimits | undefined;
}

/** Limits the length of a key, which a file may name too, and which takes memory and time like any cost. */
export function enforceOutputLimit(
  call: string,
  outputLength: number,
  limits: Limits,
  limit: keyof Limits,
): void {
  enforce(call, limits, limit, 'outputLength in KiB', Math.ceil(outputLength / 1024));
}

import type { Range } from '../../common/bytes.js';
import { wrongType } from '../../common/errors.js';
import { LENGTH_SPELLINGS, readInteger, readOptions } from '../../common/options.js';

/** Choose `argon2id`, unless existing data calls for another. */
export type Argon2Variant = 'argon2d' | 'argon2i' | 'argon2id';

/** 19 is the version of RFC 9106. 16 is for reading data from before 2016. */
export type Argon2Version = 16 | 19;

/** What an Argon2 computation costs. Each of the three changes the result. */
export interface Argon2Costs {
  /** Memory in KiB: at least 8 for each lane. Other libraries call it `memoryCost` or `m`. */
  memoryKiB: number;
  /** Passes over the memory. Other libraries call it `timeCost`, `iterations` or `t`. */
  passes: number;
  /** Lanes, which may run on separate threads. The number of threads never changes the result. */
  parallelism: number;
}

/** Costs of which any may be left to the default, `presets.rfc9106LowMemory`. */
export type OptionalCosts = { [Name in keyof Argon2Costs]?: Argon2Costs[Name] | undefined };

/** All that Argon2 takes besides its four byte strings. */
export interface Argon2Parameters extends Argon2Costs {
  readonly variant: Argon2Variant;
  readonly version: Argon2Version;
  readonly outputLength: number;
}

/** In the order of their type numbers in RFC 9106. */
export const VARIANTS: readonly Argon2Variant[] = ['argon2d', 'argon2i', 'argon2id'];

export const COST_NAMES = ['memoryKiB', 'passes', 'parallelism'] as const;

// RFC 9106 section 3.1. The least salt length is the reference implementation's.
export const MAX_U32 = 0xffff_ffff;
export const SALT_LENGTHS: Range = [8, MAX_U32];
export const OUTPUT_LENGTHS: Range = [4, MAX_U32];
export const LANE_COUNTS: Range = [1, 0xff_ffff];
export const MIN_KIB_PER_LANE = 8;

const SPELLINGS = {
  outputLength: LENGTH_SPELLINGS,
  memoryKiB: ['m', 'mem', 'memory', 'memoryCost', 'memorySize'],
  passes: ['t', 'time', 'timeCost', 'iterations'],
  parallelism: ['p', 'lanes'],
  associatedData: ['ad'],
  secret: ['pepper'],
};

/** `readOptions`, which also knows what other libraries call Argon2's options. */
export function readArgon2Options<Name extends string>(
  call: string,
  options: unknown,
  known: readonly Name[],
  label?: string,
): Partial<Record<Name, unknown>> {
  return readOptions(call, options, known, label, SPELLINGS);
}

/** Without `defaults`, all three costs are required. */
export function readCosts(
  call: string,
  given: Partial<Record<keyof Argon2Costs, unknown>>,
  defaults?: Argon2Costs,
): Argon2Costs {
  const {
    memoryKiB = defaults?.memoryKiB,
    passes = defaults?.passes,
    parallelism = defaults?.parallelism,
  } = given;
  const lanes = readInteger(call, 'parallelism', parallelism, LANE_COUNTS);
  const why = ` (${MIN_KIB_PER_LANE} per lane, ${lanes} ${lanes === 1 ? 'lane' : 'lanes'})`;
  return {
    memoryKiB: readInteger(call, 'memoryKiB', memoryKiB, [MIN_KIB_PER_LANE * lanes, MAX_U32], why),
    passes: readInteger(call, 'passes', passes, [1, MAX_U32]),
    parallelism: lanes,
  };
}

/** Reads an argument or option, named `label`, that holds nothing but `OptionalCosts`. */
export function readOptionalCosts(
  call: string,
  label: string,
  value: unknown,
  defaults: Argon2Costs,
): Argon2Costs {
  return readCosts(call, readArgon2Options(call, value, COST_NAMES, label), defaults);
}

export function readVersion(call: string, value: unknown): Argon2Version {
  if (value === 16 || value === 19) return value;
  if (typeof value !== 'number') throw wrongType(call, 'version', 'a number', value);
  throw new RangeError(`${call}: version must be 19 or 16, got ${value}`);
}

/** Field by field: spreading is slow, and in Node 20 gives each result a hidden class of its own. */
export function toParameters(
  { memoryKiB, passes, parallelism }: Argon2Costs,
  variant: Argon2Variant,
  version: Argon2Version,
  outputLength: number,
): Argon2Parameters {
  return { memoryKiB, passes, parallelism, variant, version, outputLength };
}

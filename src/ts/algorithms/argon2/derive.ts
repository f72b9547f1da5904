// Key derivation: the public Argon2 calls.

import { checkKdfArguments } from '../../common/arguments.js';
import type { Bytes, Input } from '../../common/bytes.js';
import { readInteger } from '../../common/options.js';
import {
  enforceLimits,
  enforceOutputLimit,
  type LimitsOption,
  readLimits,
} from '../../kdf-driver/limits.js';
import { CONTROL_NAMES, type JobOptions, readControls } from '../../pool/controls.js';
import { requestArgon2, runArgon2, runArgon2Sync } from './job.js';
import {
  type Argon2Costs,
  type Argon2Variant,
  type Argon2Version,
  OUTPUT_LENGTHS,
  readArgon2Options,
  readCosts,
  readVersion,
  toParameters,
} from './parameters.js';
import type { Argon2Request } from './plan.js';

/** Options of the sync calls. The three costs are required, because a changed default would change your keys. */
export interface Argon2SyncOptions
  extends Argon2Costs,
    LimitsOption,
    Pick<JobOptions, 'onProgress'> {
  /** The length of the result in bytes, at least 4. Default: 32. A short result is no prefix of a long one. */
  outputLength?: number | undefined;
  /** A key that is hashed in, also known as a pepper. */
  secret?: Input | undefined;
  /** Further data that is hashed in. */
  associatedData?: Input | undefined;
  /** 19, the version of RFC 9106 and the default, or 16 for older data. */
  version?: Argon2Version | undefined;
}

/** Options of `argon2id`, `argon2i` and `argon2d`. The three costs are required. */
export interface Argon2Options extends Argon2SyncOptions, JobOptions {}

const NAMES = [
  'memoryKiB',
  'passes',
  'parallelism',
  'outputLength',
  'secret',
  'associatedData',
  'version',
  'limits',
] as const;

function prepare(
  call: string,
  variant: Argon2Variant,
  password: Input,
  salt: Input,
  given: Partial<Record<(typeof NAMES)[number], unknown>>,
): Argon2Request {
  const { outputLength = 32, version = 19, secret, associatedData } = given;
  const parameters = toParameters(
    readCosts(call, given),
    variant,
    readVersion(call, version),
    readInteger(call, 'outputLength', outputLength, OUTPUT_LENGTHS),
  );
  if (given.limits !== undefined) {
    const limits = readLimits(call, given.limits);
    enforceLimits(call, parameters, limits);
    enforceOutputLimit(call, parameters.outputLength, limits, 'maxMemoryKiB');
  }
  return requestArgon2(call, parameters, { password, salt, secret, associatedData });
}

type Arguments = [password: Input, salt: Input, options: unknown, extra?: unknown];

async function derive(variant: Argon2Variant, args: Arguments): Promise<Bytes> {
  const [password, salt, options, extra] = args;
  checkKdfArguments(variant, password, salt, extra);
  const given = readArgon2Options(variant, options, [...NAMES, ...CONTROL_NAMES]);
  const controls = readControls(variant, given);
  return runArgon2(prepare(variant, variant, password, salt, given), controls);
}

function deriveSync(variant: Argon2Variant, args: Arguments): Bytes {
  const call = `${variant}Sync`;
  const [password, salt, options, extra] = args;
  checkKdfArguments(call, password, salt, extra);
  const given = readArgon2Options(call, options, [...NAMES, 'onProgress']);
  const { onProgress } = readControls(call, given);
  return runArgon2Sync(prepare(call, variant, password, salt, given), onProgress);
}

/**
 * Derives a key with Argon2id (RFC 9106), off the calling thread. This is the variant to choose.
 * The salt has at least 8 bytes; use 16 random ones, and store them with the costs.
 *
 * @example
 * const key = await argon2id(password, salt, presets.rfc9106LowMemory);
 */
export function argon2id(password: Input, salt: Input, options: Argon2Options): Promise<Bytes>;
export function argon2id(...args: Arguments): Promise<Bytes> {
  return derive('argon2id', args);
}

/**
 * Like {@link argon2id}, with no memory address that depends on the password. It resists
 * time-memory trade-offs less well, so give it at least 3 passes.
 */
export function argon2i(password: Input, salt: Input, options: Argon2Options): Promise<Bytes>;
export function argon2i(...args: Arguments): Promise<Bytes> {
  return derive('argon2i', args);
}

/**
 * Like {@link argon2id}, with memory addresses that depend on the password from the start, which a
 * process on the same machine may observe. Choose it to match existing data, such as KeePass files.
 */
export function argon2d(password: Input, salt: Input, options: Argon2Options): Promise<Bytes>;
export function argon2d(...args: Arguments): Promise<Bytes> {
  return derive('argon2d', args);
}

/** {@link argon2id} on the calling thread, which it blocks. For scripts and your own workers. */
export function argon2idSync(password: Input, salt: Input, options: Argon2SyncOptions): Bytes;
export function argon2idSync(...args: Arguments): Bytes {
  return deriveSync('argon2id', args);
}

/** {@link argon2i} on the calling thread, which it blocks. */
export function argon2iSync(password: Input, salt: Input, options: Argon2SyncOptions): Bytes;
export function argon2iSync(...args: Arguments): Bytes {
  return deriveSync('argon2i', args);
}

/** {@link argon2d} on the calling thread, which it blocks. */
export function argon2dSync(password: Input, salt: Input, options: Argon2SyncOptions): Bytes;
export function argon2dSync(...args: Arguments): Bytes {
  return deriveSync('argon2d', args);
}

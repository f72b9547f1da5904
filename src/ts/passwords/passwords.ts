import { requestArgon2, runArgon2 } from '../algorithms/argon2/job.js';
import {
  COST_NAMES,
  type OptionalCosts,
  readCosts,
  toParameters,
} from '../algorithms/argon2/parameters.js';
import { presets } from '../algorithms/argon2/presets.js';
import { refuseExtra } from '../common/arguments.js';
import { type Input, type Range, timingSafeEqual, wipe } from '../common/bytes.js';
import { readOptions } from '../common/options.js';
import { CONTROL_NAMES, type JobOptions, readControls } from '../pool/controls.js';
import { enforceLimits, type PasswordLimits, readLimits } from './limits.js';
import { parseStored, writeStored } from './phc.js';
import { randomSalt } from './salt.js';

/**
 * Options of `verifyPassword`. It takes the costs from the stored hash, and allows them here only so
 * that one object can serve `hashPassword`, `verifyPassword` and `needsRehash`.
 */
export interface VerifyPasswordOptions extends JobOptions, OptionalCosts {
  /** A pepper: a key that is hashed in but not stored. Verifying needs the same one. */
  secret?: Input | undefined;
  /** Costs beyond these reject with `COST_LIMIT`. */
  limits?: PasswordLimits | undefined;
}

/** Options of `hashPassword`. Costs that are left out are those of `presets.rfc9106LowMemory`. */
export interface HashPasswordOptions extends VerifyPasswordOptions {}

/** All three calls take the same options, so that one object can serve them all. */
function readPasswordOptions(call: string, options: unknown, extra: unknown) {
  refuseExtra(call, extra);
  const given = readOptions(call, options, [...COST_NAMES, 'secret', 'limits', ...CONTROL_NAMES]);
  return {
    controls: readControls(call, given),
    costs: readCosts(call, given, presets.rfc9106LowMemory),
    limits: readLimits(call, given.limits),
    secret: given.secret,
  };
}

const PASSWORD_LENGTHS: Range = [0, 1_048_576];
const HASH_LENGTH = 32;

/**
 * Hashes a password for storing, with Argon2id and a random salt, off the calling thread. The costs
 * default to `presets.rfc9106LowMemory`.
 *
 * @example
 * await hashPassword(password); // '$argon2id$v=19$m=65536,t=3,p=4$<salt>$<hash>'
 */
export function hashPassword(password: Input, options?: HashPasswordOptions): Promise<string>;
export async function hashPassword(
  password: Input,
  options?: unknown,
  extra?: unknown,
): Promise<string> {
  const call = 'hashPassword';
  const { controls, costs, limits, secret } = readPasswordOptions(call, options, extra);
  enforceLimits(call, costs, limits);

  const parameters = toParameters(costs, 'argon2id', 19, HASH_LENGTH);
  const salt = randomSalt(call);
  const request = requestArgon2(call, parameters, { password, salt, secret }, PASSWORD_LENGTHS);
  return writeStored(parameters, salt, await runArgon2(request, controls));
}

/**
 * Checks a password against a stored Argon2 hash, from this library or another. `false` means a
 * wrong password or secret, and nothing else: an unreadable hash rejects with `MALFORMED_HASH`, and
 * one beyond the limits with `COST_LIMIT`.
 */
export function verifyPassword(
  stored: Input,
  password: Input,
  options?: VerifyPasswordOptions,
): Promise<boolean>;
export async function verifyPassword(
  stored: Input,
  password: Input,
  options?: unknown,
  extra?: unknown,
): Promise<boolean> {
  const call = 'verifyPassword';
  const { controls, limits, secret } = readPasswordOptions(call, options, extra);
  const fields = parseStored(call, stored, password);
  enforceLimits(call, fields, limits);

  const { variant, version, salt, hash, associatedData } = fields;
  const parameters = toParameters(fields, variant, version, hash.length);
  const inputs = { password, salt, secret, associatedData };
  const request = requestArgon2(call, parameters, inputs, PASSWORD_LENGTHS);
  const computed = await runArgon2(request, controls);
  const matches = timingSafeEqual(computed, hash);
  wipe(computed);
  return matches;
}

/**
 * True unless the hash is Argon2id, version 19, at exactly these costs. Pass the options that you pass
 * to `hashPassword`. The costs have the same defaults, and the rest changes nothing: a pepper leaves
 * no trace in a hash.
 *
 * @throws {HashlanesError} `MALFORMED_HASH` if it is not an Argon2 hash at all.
 */
export function needsRehash(stored: Input, options?: HashPasswordOptions): boolean;
export function needsRehash(stored: Input, options?: unknown, extra?: unknown): boolean {
  const call = 'needsRehash';
  const { costs: wanted } = readPasswordOptions(call, options, extra);
  const found = parseStored(call, stored);
  return (
    found.variant !== 'argon2id' ||
    found.version !== 19 ||
    COST_NAMES.some((name) => found[name] !== wanted[name])
  );
}

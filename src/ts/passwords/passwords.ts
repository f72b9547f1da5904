import { orderArgon2 } from '../argon2/order.js';
import { COST_NAMES, type OptionalCosts, readCosts, toParameters } from '../argon2/parameters.js';
import { presets } from '../argon2/presets.js';
import { runArgon2 } from '../argon2/run.js';
import { type Input, type Range, timingSafeEqual, wipe } from '../common/bytes.js';
import { readOptions } from '../common/options.js';
import { type JobOptions, readControls } from '../pool/controls.js';
import { enforceLimits, type PasswordLimits, readLimits } from './limits.js';
import { parseStored, writeStored } from './phc.js';

/** Options of `verifyPassword`. The costs come from the stored hash. */
export interface VerifyPasswordOptions extends JobOptions {
  /** A pepper: a key that is hashed in but not stored. Verifying needs the same one. */
  secret?: Input | undefined;
  /** Costs beyond these reject with `COST_LIMIT`. */
  limits?: PasswordLimits | undefined;
}

/** Options of `hashPassword`. Costs that are left out are those of `presets.rfc9106LowMemory`. */
export interface HashPasswordOptions extends VerifyPasswordOptions, OptionalCosts {}

// Written out, since a spread of COST_NAMES or CONTROL_NAMES here would stay in every bundle.
const VERIFY_OPTIONS = ['secret', 'limits', 'signal', 'onProgress'] as const;
const HASH_OPTIONS = [
  'memoryKiB',
  'passes',
  'parallelism',
  'secret',
  'limits',
  'signal',
  'onProgress',
] as const;

const PASSWORD_LENGTHS: Range = [0, 1_048_576];
const SALT_LENGTH = 16;
const HASH_LENGTH = 32;

/**
 * Hashes a password for storing, with Argon2id and a random salt, off the calling thread. The costs
 * default to `presets.rfc9106LowMemory`.
 *
 * @example
 * await hashPassword(password); // '$argon2id$v=19$m=65536,t=3,p=4$<salt>$<hash>'
 */
export async function hashPassword(
  password: Input,
  options?: HashPasswordOptions,
): Promise<string> {
  const call = 'hashPassword';
  const given = readOptions(call, options, HASH_OPTIONS);
  const controls = readControls(call, given);
  const costs = readCosts(call, given, presets.rfc9106LowMemory);
  enforceLimits(call, costs, readLimits(call, given.limits));

  const parameters = toParameters(costs, 'argon2id', 19, HASH_LENGTH);
  const salt = crypto.getRandomValues(new Uint8Array(SALT_LENGTH));
  const order = orderArgon2(
    call,
    parameters,
    { password, salt, secret: given.secret },
    PASSWORD_LENGTHS,
  );
  return writeStored(parameters, salt, await runArgon2(order, controls));
}

/**
 * Checks a password against a stored Argon2 hash, from this library or another. `false` means a
 * wrong password or secret, and nothing else: an unreadable hash rejects with `MALFORMED_HASH`, and
 * one beyond the limits with `COST_LIMIT`.
 */
export async function verifyPassword(
  stored: Input,
  password: Input,
  options?: VerifyPasswordOptions,
): Promise<boolean> {
  const call = 'verifyPassword';
  const given = readOptions(call, options, VERIFY_OPTIONS);
  const controls = readControls(call, given);
  const limits = readLimits(call, given.limits);
  const fields = parseStored(call, stored);
  enforceLimits(call, fields, limits);

  const { variant, version, salt, hash, associatedData } = fields;
  const parameters = toParameters(fields, variant, version, hash.length);
  const inputs = { password, salt, secret: given.secret, associatedData };
  const order = orderArgon2(call, parameters, inputs, PASSWORD_LENGTHS);
  const computed = await runArgon2(order, controls);
  const matches = timingSafeEqual(computed, hash);
  wipe(computed);
  return matches;
}

/**
 * True unless the hash is Argon2id, version 19, at exactly these costs. Pass the costs that you pass
 * to `hashPassword`; they have the same defaults.
 *
 * @throws {HashlanesError} `MALFORMED_HASH` if it is not an Argon2 hash at all.
 */
export function needsRehash(stored: Input, costs?: OptionalCosts): boolean {
  const call = 'needsRehash';
  const wanted = readCosts(
    call,
    readOptions(call, costs, COST_NAMES, 'costs'),
    presets.rfc9106LowMemory,
  );
  const found = parseStored(call, stored);
  return (
    found.variant !== 'argon2id' ||
    found.version !== 19 ||
    COST_NAMES.some((name) => found[name] !== wanted[name])
  );
}

import {
  COST_NAMES,
  type OptionalCosts,
  readArgon2Options,
  readCosts,
} from '../algorithms/argon2/parameters.js';
import { DEFAULT_COSTS } from '../algorithms/argon2/presets.js';
import { refuseExtra } from '../common/arguments.js';
import { copyInput, type Input, wipe } from '../common/bytes.js';
import { CONTROL_NAMES, type JobOptions, readControls } from '../pool/controls.js';
import { hasCosts, hashWithArgon2, PASSWORD_LENGTHS, recompute } from './argon2-passwords.js';
import { type PasswordHash, parseArgon2 } from './argon2-string.js';
import type { PasswordFormat, PasswordFormats } from './format.js';
import { enforceLimits, type PasswordLimits, readLimits } from './limits.js';
import {
  enforceCosts,
  isSame,
  matchesAny,
  type Reading,
  readFormats,
  readingsOf,
} from './records.js';
import { cleanRow, explainForeign, refuserOf } from './stored-forms.js';

/**
 * Options of `verifyPassword`. It takes the costs from the stored hash, and allows them here only so
 * that one object can serve `hashPassword`, `verifyPassword` and `needsRehash`.
 */
export interface VerifyPasswordOptions extends JobOptions, OptionalCosts {
  /** A pepper: a key that is hashed in but not stored. Verifying needs the same one. */
  secret?: Input | undefined;
  /** Costs beyond these reject with `COST_LIMIT`. */
  limits?: PasswordLimits | undefined;
  /** Other systems' rows to read besides Argon2, from `hashlanes/formats`. They have no `secret`. */
  formats?: PasswordFormats | undefined;
}

/** Options of `hashPassword`. Costs that are left out are those of `presets.rfc9106LowMemory`. */
export interface HashPasswordOptions extends VerifyPasswordOptions {}

/** All three calls take the same options, so that one object can serve them all. */
function readPasswordOptions(call: string, options: unknown, extra: unknown) {
  refuseExtra(call, extra);
  const given = readArgon2Options(call, options, [
    ...COST_NAMES,
    'secret',
    'limits',
    'formats',
    ...CONTROL_NAMES,
  ]);
  return {
    controls: readControls(call, given),
    costs: readCosts(call, given, DEFAULT_COSTS),
    limits: readLimits(call, given.limits),
    formats: readFormats(call, given.formats),
    secret: given.secret,
  };
}

/** An Argon2 row's fields, or else the readings of an older row. */
function readRow(
  call: string,
  stored: unknown,
  formats: readonly PasswordFormat[],
  password?: unknown,
): PasswordHash | Reading[] {
  const [row, refuse] = [cleanRow(call, stored), refuserOf(call)];
  const found = parseArgon2(row, refuse) ?? readingsOf(row, formats, refuse);
  return Array.isArray(found) && found.length === 0 ? refuse(explainForeign(row, password)) : found;
}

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
  return hashWithArgon2(call, costs, password, secret, controls);
}

/**
 * Checks a password against a stored Argon2 hash, or one in any of `formats`. `false` means a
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
  const { controls, limits, formats, secret } = readPasswordOptions(call, options, extra);
  const found = readRow(call, stored, formats, password);
  if (!Array.isArray(found)) {
    enforceLimits(call, found, limits);
    return isSame(await recompute(call, found, password, secret, controls), found.hash);
  }
  enforceCosts(call, found, limits);
  const copy = copyInput(call, 'password', password, PASSWORD_LENGTHS);
  return matchesAny(call, found, copy, controls).finally(() => wipe(copy));
}

/**
 * True unless the hash is Argon2id, version 19, at exactly these costs. Pass the options that you pass
 * to `hashPassword`. The costs have the same defaults, and the rest changes nothing: a pepper leaves
 * no trace in a hash.
 *
 * @throws {HashlanesError} `MALFORMED_HASH` if it is neither an Argon2 hash nor in one of `formats`.
 */
export function needsRehash(stored: Input, options?: HashPasswordOptions): boolean;
export function needsRehash(stored: Input, options?: unknown, extra?: unknown): boolean {
  const call = 'needsRehash';
  const { costs, formats } = readPasswordOptions(call, options, extra);
  const found = readRow(call, stored, formats);
  return Array.isArray(found) || !hasCosts(found, costs);
}

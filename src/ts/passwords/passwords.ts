import {
  COST_NAMES,
  INPUT_LENGTHS,
  type OptionalCosts,
  readArgon2Options,
  readCosts,
} from '../algorithms/argon2/parameters.js';
import { DEFAULT_COSTS } from '../algorithms/argon2/presets.js';
import { refuseExtra } from '../common/arguments.js';
import { copyInput, EMPTY, type Input, wipe } from '../common/bytes.js';
import { HashlanesError } from '../common/errors.js';
import { enforceLimits, type PasswordLimits, readLimits } from '../kdf/limits.js';
import { CONTROL_NAMES, type JobOptions, readControls } from '../pool/controls.js';
import { hashWithArgon2 } from './argon2-passwords.js';
import { hasCosts } from './argon2-string.js';
import { Attempt } from './attempt.js';
import { findMatch, isInDoubt } from './check.js';
import { hashLengthsOf } from './cut-hashes.js';
import { loginRefuserOf } from './explain.js';
import type { PasswordFormats } from './format.js';
import { Recent } from './recent.js';
import { readFormats } from './records.js';
import { enforceRowLimits, type Row, readUnwrappedRow } from './row.js';
import { cleanRow, refuserOf } from './stored-forms.js';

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

/**
 * The rows that an attempt has lately matched which may not be the real password. The caller of
 * `needsRehash` is about to hash that attempt, and would lock the user out.
 */
const matchedInDoubt = /* @__PURE__ */ new Recent<true>(4096, 60_000);

/** Throws if the row did not match for another reason than a wrong password. */
function checkVerdict(call: string, { argon2, older }: Row, length: number, hasSecret: boolean) {
  if (argon2?.keyId && !hasSecret)
    throw new HashlanesError(
      'UNKNOWN_PEPPER',
      `${call}: the stored hash names a pepper in its keyid, but no secret was given`,
    );
  const maxLength = Math.max(...older.map(({ record }) => record.maxPasswordLength ?? Infinity));
  if (!argon2 && length > maxLength)
    throw new HashlanesError(
      'COST_LIMIT',
      `${call}: the password has ${length} bytes, but this scheme takes at most ${maxLength}`,
    );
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
 * Checks a password against a stored Argon2 hash, or one in any of `formats`. Text also matches in
 * its other Unicode forms. `false` means a wrong password or secret, and nothing else: an unreadable
 * hash rejects with `MALFORMED_HASH`, and one beyond the limits with `COST_LIMIT`.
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
  const {
    controls,
    costs,
    limits,
    formats,
    secret = EMPTY,
  } = readPasswordOptions(call, options, extra);
  const text = cleanRow(call, stored);
  const row = readUnwrappedRow(text, formats, loginRefuserOf(call, password));
  enforceRowLimits(call, row, limits);

  const attempt = new Attempt(call, password);
  let pepper = EMPTY;
  try {
    if (row.argon2) pepper = copyInput(call, 'secret', secret, INPUT_LENGTHS);
    const check = { ...row, secrets: [pepper], hashLengths: hashLengthsOf(row.argon2, costs) };
    const match = await findMatch(call, check, attempt, controls);
    if (!match) {
      checkVerdict(call, row, attempt.typed.length, pepper.length > 0);
      return false;
    }
    wipe(match.olderDigest);
    if (match.password !== attempt.typed || isInDoubt(match, attempt))
      matchedInDoubt.set(text, true);
    return true;
  } finally {
    attempt.wipe();
    wipe(pepper);
  }
}

/**
 * True unless the hash is Argon2id, version 19, at exactly these costs. Pass the options that you pass
 * to `hashPassword`. The costs have the same defaults, and the rest changes nothing: a pepper leaves
 * no trace in a hash.
 *
 * It is also false for a minute after `verifyPassword` accepted an attempt that may not be the real
 * password, such as one with a typo after bcrypt's 72 bytes. A hash of that would lock the user out.
 *
 * @throws {HashlanesError} `MALFORMED_HASH` if it is neither an Argon2 hash nor in one of `formats`.
 */
export function needsRehash(stored: Input, options?: HashPasswordOptions): boolean;
export function needsRehash(stored: Input, options?: unknown, extra?: unknown): boolean {
  const call = 'needsRehash';
  const { costs, formats } = readPasswordOptions(call, options, extra);
  const text = cleanRow(call, stored);
  const { argon2 } = readUnwrappedRow(text, formats, refuserOf(call));
  return !(argon2 && hasCosts(argon2, costs)) && !matchedInDoubt.get(text);
}

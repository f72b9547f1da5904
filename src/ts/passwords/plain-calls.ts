// `hashPassword`, `verifyPassword` and `needsRehash`, for programs that need no policy.
import {
  COST_NAMES,
  type OptionalCosts,
  readArgon2Options,
  readCosts,
} from '../algorithms/argon2/parameters.js';
import { DEFAULT_COSTS } from '../algorithms/argon2/presets.js';
import { refuseExtra } from '../common/arguments.js';
import { type Bytes, type Input, wipe } from '../common/bytes.js';
import { HashlanesError } from '../common/errors.js';
import { enforceLimits, type PasswordLimits, readLimits } from '../kdf-driver/limits.js';
import { CONTROL_NAMES, type JobOptions, readControls } from '../pool/controls.js';
import { copySecretOption, hashWithArgon2 } from './argon2-passwords.js';
import { Attempt } from './attempt.js';
import { findMatch } from './match.js';
import { hasCosts, readArgon2Row } from './rows/argon2-row.js';
import { loginRefuserOf } from './rows/explain-unread.js';
import type { PasswordFormats } from './rows/format-types.js';
import { maxPasswordLengthOf, readFormats } from './rows/older-row.js';
import { enforceRowLimits, readUnwrappedRow } from './rows/read-row.js';
import { cleanRow } from './rows/row-text.js';

/**
 * Options of `hashPassword`. Costs that are left out are those of `presets.rfc9106LowMemory`. The same
 * object can serve `verifyPassword` and `needsRehash`.
 */
export interface HashPasswordOptions extends JobOptions, OptionalCosts {
  /**
   * A pepper: a key that is hashed in but not stored. Verifying needs the same one. The type allows
   * `undefined` so that you can pass a value of `process.env`, but that is then a `TypeError`.
   */
  secret?: Input | undefined;
  /** Costs beyond these reject with `COST_LIMIT`. */
  limits?: PasswordLimits | undefined;
}

/** Options of `verifyPassword`. It takes the costs from the stored hash, and passes over those here. */
export interface VerifyPasswordOptions extends HashPasswordOptions {
  /** Other systems' rows to read besides Argon2, from `hashlanes/formats`. They have no `secret`. */
  formats?: PasswordFormats | undefined;
}

function readPasswordOptions(call: string, options: unknown, extra: unknown) {
  refuseExtra(call, extra);
  const given = readArgon2Options(call, options, [
    ...COST_NAMES,
    'secret',
    'limits',
    'formats',
    ...CONTROL_NAMES,
  ]);
  // An older scheme may accept an attempt that is not the password. A hash of that would lock the user out.
  if (given.formats !== undefined && call !== 'verifyPassword')
    throw new TypeError(
      `${call}: only verifyPassword takes formats; to replace other systems' hashes, use createPasswords and its onUpgrade`,
    );
  return {
    controls: readControls(call, given),
    costs: readCosts(call, given, DEFAULT_COSTS),
    limits: readLimits(call, given.limits),
    formats: readFormats(call, given.formats),
    secret: given.secret,
  };
}

/**
 * Hashes a password for storing, with Argon2id and a random salt, off the calling thread. The costs
 * default to `presets.rfc9106LowMemory`. Text of up to 256 characters is hashed in NFC.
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
  const pepper = copySecretOption(call, options, secret);
  const row = hashWithArgon2(call, costs, password, pepper, controls);
  wipe(pepper); // The job has made its own copy.
  return row;
}

/**
 * Checks a password against a stored Argon2 hash, or one in any of `formats`. Text also matches in
 * NFC and NFD. `false` means a wrong password or secret, and nothing else: an unreadable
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
  const { controls, limits, formats, secret } = readPasswordOptions(call, options, extra);
  const row = readUnwrappedRow(cleanRow(call, stored), formats, loginRefuserOf(call, password));
  enforceRowLimits(call, row, limits);

  const attempt = new Attempt(call, password, { triesNfkc: false });
  let pepper: Bytes | undefined;
  try {
    pepper = copySecretOption(call, options, secret);
    const candidates = attempt.candidatesFor(row, limits);
    const { argon2, older } = row;
    const match = await findMatch(call, { candidates, argon2, secrets: [pepper] }, controls);
    wipe(match?.olderDigest);
    if (match) return true;

    if (argon2?.keyId && !pepper)
      throw new HashlanesError(
        'UNKNOWN_PEPPER',
        `${call}: the stored hash names a pepper in its keyid, but no secret was given`,
      );
    const maxLength = Math.max(...older.map((one) => maxPasswordLengthOf(one, limits)));
    if (!argon2 && attempt.typed.length > maxLength)
      throw new HashlanesError(
        'COST_LIMIT',
        `${call}: the password is too long: it has ${attempt.typed.length} bytes, but this hash and the limits allow ${maxLength}`,
      );
    return false;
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
 * @throws {HashlanesError} `MALFORMED_HASH` if it is not an Argon2 hash.
 */
export function needsRehash(stored: Input, options?: HashPasswordOptions): boolean;
export function needsRehash(stored: Input, options?: unknown, extra?: unknown): boolean {
  const call = 'needsRehash';
  const { costs } = readPasswordOptions(call, options, extra);
  return !hasCosts(readArgon2Row(call, stored), costs);
}

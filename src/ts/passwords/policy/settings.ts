// A policy's settings once they are checked, and what they say about a row.
import { type Argon2Costs, readOptionalCosts } from '../../algorithms/argon2/parameters.js';
import { DEFAULT_COSTS } from '../../algorithms/argon2/presets.js';
import { messageOf } from '../../common/errors.js';
import { readCallback, readInteger, readOptions } from '../../common/options.js';
import { enforceLimits, type Limits, readLimits } from '../../kdf-driver/limits.js';
import type { JobOptions } from '../../pool/controls.js';
import { MAX_TIMER_MS } from '../../pool/pool-worker.js';
import { hashWithArgon2 } from '../argon2-passwords.js';
import { hasCosts, type PasswordHash } from '../rows/argon2-row.js';
import type { PasswordFormat, Refuse } from '../rows/format-types.js';
import { readFormats } from '../rows/older-row.js';
import { enforceRowLimits, type Row, readRow } from '../rows/read-row.js';
import { cleanRow, meansNoPassword, refuserOf } from '../rows/row-text.js';
import { Peppers } from './peppers.js';

export interface Policy {
  readonly costs: Argon2Costs;
  readonly peppers: Peppers;
  readonly formats: readonly PasswordFormat[];
  readonly limits: Limits;
  readonly minimumFailureMs: number;
  readonly onUpgradeError: (error: unknown) => unknown;
}

/** A shorter salt or hash makes a row outdated. */
const MIN_CURRENT_LENGTH = 16;

const warn = (error: unknown) =>
  console.warn(`hashlanes: a password hash was not upgraded: ${messageOf(error)}`);

export function readPolicy(call: string, options: unknown): Policy {
  const given = readOptions(call, options, [
    'costs',
    'peppers',
    'formats',
    'limits',
    'minimumFailureMs',
    'onUpgradeError',
  ]);
  const { minimumFailureMs = 1000 } = given;
  const policy: Policy = {
    costs: readOptionalCosts(call, 'costs', given.costs, DEFAULT_COSTS),
    peppers: new Peppers(call, given.peppers),
    formats: readFormats(call, given.formats),
    limits: readLimits(call, given.limits),
    minimumFailureMs: readInteger(call, 'minimumFailureMs', minimumFailureMs, [0, MAX_TIMER_MS]),
    onUpgradeError:
      readCallback<Policy['onUpgradeError']>(call, 'onUpgradeError', given.onUpgradeError) ?? warn,
  };
  enforceLimits(call, policy.costs, policy.limits);
  return policy;
}

/** Whether an Argon2 hash is what `hashAnew` writes, as far as its text shows. */
export function isCurrentHash({ costs, peppers }: Policy, fields?: PasswordHash): boolean {
  if (!fields || fields.associatedData) return false;
  const isLongEnough = Math.min(fields.salt.length, fields.hash.length) >= MIN_CURRENT_LENGTH;
  return isLongEnough && hasCosts(fields, costs) && peppers.isNewestIn(fields);
}

export function hashAnew(
  call: string,
  { costs, peppers }: Policy,
  password: unknown,
  controls: JobOptions,
): Promise<string> {
  const { secret, keyId } = peppers.newest;
  return hashWithArgon2(call, costs, password, secret, controls, keyId);
}

/** The row in the policy's formats. Undefined if it means "no password". */
export function readPolicyRow(
  call: string,
  { formats }: Policy,
  stored: unknown,
  refuse = refuserOf(call),
): Row | undefined {
  const text = cleanRow(call, stored ?? '');
  return meansNoPassword(text, formats) ? undefined : readRow(text, formats, refuse);
}

/** `readPolicyRow`, which also throws unless the row is within the limits and the policy has its pepper. */
export function readCheckedRow(
  call: string,
  policy: Policy,
  stored: unknown,
  refuse?: Refuse,
): Row | undefined {
  const row = readPolicyRow(call, policy, stored, refuse);
  if (!row) return undefined;
  enforceRowLimits(call, row, policy.limits);
  if (row.argon2) policy.peppers.secretsFor(call, row.argon2);
  return row;
}

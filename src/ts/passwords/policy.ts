import { now } from '#platform';
import {
  type Argon2Costs,
  COST_NAMES,
  readArgon2Options,
  readCosts,
} from '../algorithms/argon2/parameters.js';
import { DEFAULT_COSTS } from '../algorithms/argon2/presets.js';
import { refuseAllButIndex, refuseExtra } from '../common/arguments.js';
import { areEqual, type Bytes, copyInput, viewOf, wipe } from '../common/bytes.js';
import { messageOf } from '../common/errors.js';
import { readCallback, readInteger, readOptions } from '../common/options.js';
import { decodeText } from '../common/text.js';
import { watchAbort } from '../pool/abort.js';
import { CONTROL_NAMES, type JobOptions, readControls } from '../pool/controls.js';
import {
  HASH_LENGTH,
  hasCosts,
  hashWithArgon2,
  PASSWORD_LENGTHS,
  recompute,
} from './argon2-passwords.js';
import { type PasswordHash, parseArgon2 } from './argon2-string.js';
import type { PasswordFormat } from './format.js';
import { enforceLimits, type Limits, readLimits } from './limits.js';
import { Peppers } from './peppers.js';
import type { PasswordInspection, PasswordPolicy, Passwords } from './policy-types.js';
import {
  checkDigest,
  enforceCosts,
  matchesAny,
  type Reading,
  readFormats,
  readingsOf,
  shareOf,
} from './records.js';
import { cleanRow, explainForeign, MAX_STORED_LENGTH, refuserOf } from './stored-forms.js';
import { parseWrapped, writeWrapped } from './wrapped.js';

interface Policy {
  readonly costs: Argon2Costs;
  readonly peppers: Peppers;
  readonly formats: readonly PasswordFormat[];
  readonly limits: Limits;
  readonly minimumFailureMs: number;
  readonly onUpgradeError: (error: unknown) => unknown;
}

/** A row has an Argon2 hash, or is an older one, or is wrapped and so has both. */
interface Row {
  readonly argon2: PasswordHash | undefined;
  readonly older: readonly Reading[];
}

/** A shorter salt or tag makes a row outdated. */
const MIN_CURRENT_LENGTH = 16;

function readRow(call: string, { formats }: Policy, stored: unknown, password?: unknown): Row {
  const refuse = refuserOf(call);
  const row = cleanRow(call, stored);
  const wrapped = parseWrapped(row, refuse);
  const argon2 = wrapped?.outer ?? parseArgon2(row, refuse);
  if (argon2 && !wrapped) return { argon2, older: [] };
  const older = readingsOf(wrapped?.blank ?? row, formats, refuse);
  if (older.length === 0) refuse(explainForeign(wrapped?.blank ?? row, password));
  return { argon2, older };
}

function isCurrent({ costs, peppers }: Policy, { argon2, older }: Row): boolean {
  if (!argon2 || older.length > 0 || argon2.associatedData) return false;
  const isLongEnough = Math.min(argon2.salt.length, argon2.hash.length) >= MIN_CURRENT_LENGTH;
  return isLongEnough && hasCosts(argon2, costs) && peppers.isNewestIn(argon2);
}

function hashAnew(
  call: string,
  { costs, peppers }: Policy,
  password: unknown,
  controls: JobOptions,
): Promise<string> {
  const { secret, label } = peppers.newest;
  return hashWithArgon2(call, costs, password, secret, controls, label);
}

/** The ways to check a password against a row, once its costs and pepper have passed. */
function checksOf(
  call: string,
  { peppers, limits }: Policy,
  { argon2, older }: Row,
): readonly Reading[] {
  enforceCosts(call, older, limits);
  if (!argon2) return older;
  enforceLimits(call, argon2, limits);
  const secret = peppers.secretOf(call, argon2);
  const { variant: scheme, hash: digest } = argon2;
  const outer = (input: Uint8Array, controls: JobOptions) =>
    recompute(call, argon2, input, secret, controls);
  if (older.length === 0) return [{ format: 'phc', record: { scheme, digest, compute: outer } }];

  return older.map(({ format, record }) => {
    async function compute(password: Bytes, controls: JobOptions): Promise<Bytes> {
      const olderDigest = checkDigest(
        call,
        await record.compute(password, shareOf(controls, 0, 2), call),
      );
      try {
        return await outer(olderDigest, shareOf(controls, 1, 2));
      } finally {
        wipe(olderDigest);
      }
    }
    return { format, record: { scheme, digest, compute } };
  });
}

/** Does the work of checking a current row, for a user who does not exist. */
async function checkDecoy(
  call: string,
  { costs, peppers }: Policy,
  password: Bytes,
  controls: JobOptions,
): Promise<false> {
  const [salt, hash] = [new Uint8Array(MIN_CURRENT_LENGTH), new Uint8Array(HASH_LENGTH)];
  const fields: PasswordHash = { ...costs, variant: 'argon2id', version: 19, salt, hash };
  wipe(await recompute(call, fields, password, peppers.newest.secret, controls));
  return false;
}

async function waitUntil(deadline: number, signal: AbortSignal | undefined): Promise<void> {
  // A timer may fire a little early.
  for (let ms = deadline - now(); ms > 0; ms = deadline - now()) {
    if (signal?.aborted) throw signal.reason;
    await new Promise<void>((resolve) => {
      const timer = setTimeout(wake, ms);
      const unwatch = signal && watchAbort(signal, wake);
      function wake(): void {
        clearTimeout(timer);
        unwatch?.();
        resolve();
      }
    });
  }
}

async function upgrade(
  call: string,
  policy: Policy,
  password: Bytes,
  signal: AbortSignal | undefined,
  save: (hash: string) => unknown,
): Promise<void> {
  try {
    await save(await hashAnew(call, policy, password, { signal }));
  } catch (error) {
    // A client that has left is no fault. Either way, the next login tries again.
    if (signal?.aborted && error === signal.reason) return;
    (async () => policy.onUpgradeError(error))().catch(() => {});
  }
}

async function verify(
  policy: Policy,
  [stored, attempt, options, extra]: readonly unknown[],
): Promise<boolean> {
  const call = 'passwords.verify';
  const deadline = now() + policy.minimumFailureMs;
  refuseExtra(call, extra);
  const given = readOptions(call, options, ['onUpgrade', ...CONTROL_NAMES]);
  const controls = readControls(call, given);
  const onUpgrade = readCallback<(hash: string) => unknown>(call, 'onUpgrade', given.onUpgrade);
  const row =
    stored === null || stored === undefined ? undefined : readRow(call, policy, stored, attempt);
  const checks = row && checksOf(call, policy, row);

  const password = copyInput(call, 'password', attempt, PASSWORD_LENGTHS);
  // If a format changed the password, an upgrade from those bytes would lock the user out.
  const lent = password.slice();
  let isRight: boolean;
  try {
    isRight = await (checks
      ? matchesAny(call, checks, lent, controls)
      : checkDecoy(call, policy, password, controls));
    if (isRight && onUpgrade && !isCurrent(policy, row as Row))
      await upgrade(call, policy, password, controls.signal, onUpgrade);
  } finally {
    wipe(password, lent);
  }
  if (!isRight) await waitUntil(deadline, controls.signal);
  return isRight;
}

function readJobOptions(call: string, options: unknown, extra: unknown): JobOptions {
  refuseExtra(call, extra);
  return readControls(call, readOptions(call, options, CONTROL_NAMES));
}

async function wrap(policy: Policy, [stored, options, extra]: readonly unknown[]): Promise<string> {
  const call = 'passwords.wrap';
  const controls = readJobOptions(call, options, extra);
  const { argon2, older } = readRow(call, policy, stored);
  if (argon2)
    return typeof stored === 'string'
      ? stored
      : decodeText(viewOf(call, 'the stored hash', stored));

  enforceCosts(call, older, policy.limits);
  const [{ format, record }] = older as [Reading];
  const { blank, digest } = record;
  if (blank === undefined)
    throw new TypeError(
      `${call}: the format ${format} gives no blank, so its rows cannot be wrapped`,
    );
  // The row is about to be replaced, so what `verify` will need of it must hold now.
  const refuse = refuserOf(call);
  if (older.some((other) => !areEqual(other.record.digest, digest)))
    refuse('several formats read it, and disagree on where its hash is; enable only the right one');
  const blanks = readingsOf(blank, policy.formats, refuse);
  if (
    older.some(
      (one) =>
        !blanks.some((other) => other.format === one.format && !other.record.digest.some(Boolean)),
    )
  )
    throw new TypeError(
      `${call}: the format ${format} does not read its blank as a row with zeros for its digest`,
    );

  const wrapped = writeWrapped(blank, await hashAnew(call, policy, digest, controls));
  if (wrapped.length > MAX_STORED_LENGTH)
    refuse(`wrapped, it would be longer than ${MAX_STORED_LENGTH} characters`);
  return wrapped;
}

function inspect(policy: Policy, stored: unknown, extra: unknown): PasswordInspection {
  const call = 'passwords.inspect';
  refuseAllButIndex(call, extra);
  const row = readRow(call, policy, stored);
  const [older] = row.older;
  return {
    scheme: older?.record.scheme ?? (row.argon2 as PasswordHash).variant,
    format: older ? (row.argon2 ? 'wrapped' : older.format) : 'phc',
    isCurrent: isCurrent(policy, row),
  };
}

const warn = (error: unknown) =>
  console.warn(`hashlanes: a password hash was not upgraded: ${messageOf(error)}`);

/**
 * Everything that a server does with passwords: it reads old rows, upgrades them at login, rotates
 * peppers, and takes as long for an unknown user as for a known one.
 *
 * @example
 * const passwords = createPasswords({ costs: presets.owasp, formats: commonFormats });
 * const stored = await passwords.hash(password);
 * const isRight = await passwords.verify(user?.hash, attempt, { onUpgrade: (hash) => save(user, hash) });
 */
export function createPasswords(options?: PasswordPolicy): Passwords;
export function createPasswords(options?: unknown, extra?: unknown): Passwords {
  const call = 'createPasswords';
  refuseExtra(call, extra);
  const given = readOptions(call, options, [
    'costs',
    'peppers',
    'formats',
    'limits',
    'minimumFailureMs',
    'onUpgradeError',
  ]);
  const { minimumFailureMs = 0 } = given;
  const policy: Policy = {
    costs: readCosts(
      call,
      readArgon2Options(call, given.costs, COST_NAMES, 'costs'),
      DEFAULT_COSTS,
    ),
    peppers: new Peppers(call, given.peppers),
    formats: readFormats(call, given.formats),
    limits: readLimits(call, given.limits),
    minimumFailureMs: readInteger(call, 'minimumFailureMs', minimumFailureMs, [0, 0x7fff_ffff]),
    onUpgradeError:
      readCallback<Policy['onUpgradeError']>(call, 'onUpgradeError', given.onUpgradeError) ?? warn,
  };
  enforceLimits(call, policy.costs, policy.limits);

  return Object.freeze({
    hash: async (password: unknown, jobOptions?: unknown, more?: unknown) =>
      hashAnew(
        'passwords.hash',
        policy,
        password,
        readJobOptions('passwords.hash', jobOptions, more),
      ),
    verify: (...args: unknown[]) => verify(policy, args),
    inspect: (stored: unknown, more?: unknown) => inspect(policy, stored, more),
    wrap: (...args: unknown[]) => wrap(policy, args),
  });
}

// The public face of a policy: it checks the arguments, and passes them on.
import { refuseExtra, unlessFromLoop } from '../../common/arguments.js';
import { readCallback, readOptions } from '../../common/options.js';
import { CONTROL_NAMES, type JobOptions, readControls } from '../../pool/controls.js';
import type { PasswordHash } from '../rows/argon2-row.js';
import { FOR_COMMAND, type ForCommand } from './for-command.js';
import { type LoginOptions, logIn } from './login.js';
import {
  hashAnew,
  isCurrentHash,
  type Policy,
  readCheckedRow,
  readPolicy,
  readPolicyRow,
} from './settings.js';
import type { PasswordInspection, PasswordPolicy, Passwords } from './types.js';
import { wrap } from './wrap.js';

function readJobOptions(call: string, options: unknown, extra: unknown): JobOptions {
  refuseExtra(call, extra);
  return readControls(call, readOptions(call, options, CONTROL_NAMES));
}

function readLoginOptions(call: string, options: unknown, extra: unknown): LoginOptions {
  refuseExtra(call, extra);
  const given = readOptions(call, options, ['onUpgrade', ...CONTROL_NAMES]);
  return {
    ...readControls(call, given),
    onUpgrade: readCallback(call, 'onUpgrade', given.onUpgrade),
  };
}

function inspect(call: string, policy: Policy, stored: unknown): PasswordInspection {
  const row = readPolicyRow(call, policy, stored);
  if (!row) return { scheme: 'none', format: 'no-password', isCurrent: true };
  const { argon2, older } = row;
  const [first] = older;
  if (first) {
    const format = argon2 ? 'wrapped' : first.format;
    return { scheme: first.record.scheme, format, isCurrent: false };
  }
  const scheme = (argon2 as PasswordHash).variant;
  return { scheme, format: 'phc', isCurrent: isCurrentHash(policy, argon2) };
}

/**
 * Everything that a server does with passwords: it reads old rows, upgrades them at login, rotates
 * peppers, and ends every failure at the same time, for a known user or an unknown one.
 *
 * @example
 * const passwords = createPasswords({ costs: presets.owasp, formats: commonFormats });
 * const stored = await passwords.hash(password);
 * const isRight = await passwords.verify(user?.hash, attempt, {
 *   onUpgrade: (hash, previous) => replaceHash(user, previous, hash),
 * });
 */
export function createPasswords(options?: PasswordPolicy): Passwords;
export function createPasswords(policyOptions?: unknown, more?: unknown): Passwords {
  refuseExtra('createPasswords', more);
  const policy = readPolicy('createPasswords', policyOptions);
  const forCommand: ForCommand = {
    minimumFailureMs: policy.minimumFailureMs,
    read: (stored) => readCheckedRow('inspect', policy, stored),
    verifyAtOnce: (stored, password) =>
      logIn({ ...policy, minimumFailureMs: 0 }, stored, password, { onUpgrade: undefined }),
  };
  const passwords = {
    async hash(password: unknown, options?: unknown, extra?: unknown) {
      const call = 'passwords.hash';
      return hashAnew(call, policy, password, readJobOptions(call, options, extra));
    },
    async verify(stored: unknown, password: unknown, options?: unknown, extra?: unknown) {
      const call = 'passwords.verify';
      return logIn(policy, stored, password, readLoginOptions(call, options, extra));
    },
    inspect(stored: unknown, extra?: unknown) {
      const call = 'passwords.inspect';
      refuseExtra(call, unlessFromLoop(extra));
      return inspect(call, policy, stored);
    },
    async wrap(stored: unknown, options?: unknown, extra?: unknown) {
      const call = 'passwords.wrap';
      return wrap(call, policy, stored, readJobOptions(call, options, extra));
    },
  };
  return Object.freeze(
    Object.defineProperty(passwords, FOR_COMMAND, { value: forCommand }),
  ) as Passwords;
}

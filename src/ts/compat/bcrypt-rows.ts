// How the npm packages `bcrypt` and `bcryptjs` read a salt, and what they make of a password.
import { bcryptJob } from '../algorithms/bcrypt.js';
import { allocate, type Bytes, type Input, wipe, withBytes } from '../common/bytes.js';
import { parseBcryptSalt, toBcrypt64, writeBcryptSalt } from '../formats/encodings.js';
import { refuserOf } from '../passwords/rows/row-text.js';
import type { JobSpec } from '../task/contract.js';

export const KEY_LENGTH = 72;

/** A salt, which may be the start of a hash. */
export interface Setting {
  readonly version: string;
  readonly cost: number;
  readonly salt: Bytes;
}

export function parseSetting(text: string): Setting | undefined {
  const [, version, cost, salt] =
    /^\$(2[aby]?)\$(0[4-9]|[12]\d|3[01])\$([./A-Za-z\d]{22})/.exec(text) ?? [];
  if (!version || !salt) return undefined;
  return { version, cost: Number(cost), salt: parseBcryptSalt(salt, refuserOf('bcrypt')) };
}

export const writeHash = ({ version, cost, salt }: Setting, digest: Uint8Array) =>
  writeBcryptSalt(version, cost, salt) + toBcrypt64(digest);

/**
 * bcrypt repeats the password and a NUL, or in `$2$` the password alone. This gives the length of
 * what is repeated: first as `bcrypt` has it, and then as `bcryptjs` does if that differs. In `$2$`
 * and `$2a$`, the first counts in one byte, which wraps around for a very long password.
 */
function periodsOf({ version }: Setting, passwordLength: number): number[] {
  const period = passwordLength + (version === '2' ? 0 : 1);
  const isWrapped = /^2a?$/.test(version) && period > 255 && period % 256 < KEY_LENGTH;
  return (isWrapped ? [period % 256, period] : [period]).map((one) => Math.max(one, 1));
}

/** The job of each way in which those packages hash the password. At most `count` are made. */
export function jobsFor(call: string, setting: Setting, password: Input, count: number): JobSpec[] {
  const key = allocate(call, KEY_LENGTH);
  function jobFor(bytes: Uint8Array, period: number): JobSpec {
    for (let i = 0; i < KEY_LENGTH; i++) key[i] = bytes[i % period] ?? 0;
    return bcryptJob(call, { cost: setting.cost, isSignExtended: false }, key, setting.salt);
  }
  try {
    return withBytes(call, 'data', password, (bytes) =>
      periodsOf(setting, bytes.length)
        .slice(0, count)
        .map((period) => jobFor(bytes, period)),
    );
  } finally {
    wipe(key);
  }
}

// Writing bcrypt, for a table that another system must read.
import { bcryptJob } from '../algorithms/bcrypt.js';
import { refuseExtra } from '../common/arguments.js';
import { type Input, withBytes } from '../common/bytes.js';
import { readInteger, readOptions } from '../common/options.js';
import { randomSalt } from '../passwords/salt.js';
import { submitForKey } from '../pool/api.js';
import { CONTROL_NAMES, type JobOptions, readControls } from '../pool/controls.js';
import { COSTS, MAX_PASSWORD_LENGTH } from './bcrypt.js';
import { toBcrypt64, writeBcryptSalt } from './encodings.js';

/** Options of `hashBcrypt`. */
export interface BcryptOptions extends JobOptions {
  /** From 4 to 31. Each step doubles the time. Default: 12. */
  cost?: number | undefined;
  /** `'2y'` is for PHP, whose `password_get_info` knows no other. The hash is the same. Default: `'2b'`. */
  prefix?: '2b' | '2y' | undefined;
}

/**
 * Writes a bcrypt hash, for a table that a system which knows only bcrypt must read. It refuses what
 * bcrypt would cut off: a password of more than 72 bytes, or with a NUL.
 */
export function hashBcrypt(password: Input, options?: BcryptOptions): Promise<string>;
export async function hashBcrypt(
  password: Input,
  options?: unknown,
  extra?: unknown,
): Promise<string> {
  const call = 'hashBcrypt';
  refuseExtra(call, extra);
  const given = readOptions(call, options, ['cost', 'prefix', ...CONTROL_NAMES]);
  const controls = readControls(call, given);
  const cost = readInteger(call, 'cost', given.cost === undefined ? 12 : given.cost, COSTS);
  const { prefix = '2b' } = given;
  if (prefix !== '2b' && prefix !== '2y')
    throw new TypeError(`${call}: prefix must be '2b' or '2y'`);
  const salt = randomSalt(call);
  function jobFor(bytes: Uint8Array) {
    if (bytes.includes(0))
      throw new RangeError(`${call}: password must hold no NUL, at which many readers stop`);
    return bcryptJob(call, { cost, isSignExtended: false }, bytes, salt);
  }
  const digest = await submitForKey(
    withBytes(call, 'password', password, jobFor, [0, MAX_PASSWORD_LENGTH]),
    controls,
  );
  return writeBcryptSalt(prefix, cost, salt) + toBcrypt64(digest);
}

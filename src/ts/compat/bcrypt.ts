// `hashlanes/compat/bcrypt`: the API of the npm packages `bcrypt` and `bcryptjs`. Where those differ it
// follows the first, whose error messages it also keeps, since programs match on them.
import { type Bytes, timingSafeEqual, withBytes } from '../common/bytes.js';
import { writeBcryptSalt } from '../formats/encodings.js';
import { randomSalt } from '../passwords/salt.js';
import { submitForKey } from '../pool/api.js';
import type { JobOptions } from '../pool/controls.js';
import type { JobSpec } from '../task/contract.js';
import { runSync } from '../task/run-sync.js';
import { jobsFor, KEY_LENGTH, parseSetting, type Setting, writeHash } from './bcrypt-rows.js';

/** A callback as `bcrypt` types it. */
export type Callback<Result> = (error: Error | undefined, result: Result) => unknown;

/** A callback as `bcryptjs` types it. On success it gets `undefined` all the same, and not `null`. */
export type BcryptjsCallback<Result> = (error: Error | null, result?: Result) => unknown;

/** Receives the fraction that is done, as in `bcryptjs`. */
export type ProgressCallback = (fraction: number) => void;

const DEFAULT_ROUNDS = 10;
const WRONG_TYPES =
  'data must be a string or Buffer and salt must either be a salt string or a number of rounds';

const isData = (value: unknown): value is string | Uint8Array =>
  typeof value === 'string' || ArrayBuffer.isView(value);
const isFunction = (value: unknown) => typeof value === 'function';

/** Gives the promise, or hands its outcome to the first function among the arguments. */
function answer<Result>(
  args: readonly unknown[],
  work: (controls: JobOptions) => Promise<Result>,
): Promise<Result> | undefined {
  const callback = args.slice(0, 3).find(isFunction) as
    | ((error: unknown, result?: Result) => void)
    | undefined;
  const onProgress = isFunction(args[3]) ? (args[3] as ProgressCallback) : undefined;
  // bcryptjs reports 0 before the work, and after the call has returned.
  if (onProgress) queueMicrotask(() => onProgress(0));
  const outcome = work({ onProgress });
  if (!callback) return outcome;
  // Outside the promise, so that an error in the callback is an uncaught one.
  outcome.then(
    (result) => queueMicrotask(() => callback(undefined, result)),
    (error) => queueMicrotask(() => callback(error)),
  );
  return undefined;
}

function checkCallback(callback: unknown): void {
  if (callback && !isFunction(callback))
    throw new Error('cb must be a function or null to return a Promise');
}

/** A salt for `hash`, with a cost from 4 to 31. Default: 10. bcryptjs's seed length is passed over, as it is there. */
export function genSaltSync(rounds?: number, minorOrSeedLength?: 'a' | 'b' | number): string {
  if (rounds && typeof rounds !== 'number') throw new Error('rounds must be a number');
  const minor = (typeof minorOrSeedLength !== 'number' && minorOrSeedLength) || 'b';
  if (minor !== 'a' && minor !== 'b') throw new Error('minor must be either "a" or "b"');
  // `bcrypt` keeps the rounds in one byte, so that 256 gives the lowest cost and not one that takes days.
  const cost = Math.min(Math.max((rounds || DEFAULT_ROUNDS) & 255, 4), 31);
  return writeBcryptSalt(`2${minor}`, cost, randomSalt('genSalt'));
}

/** {@link genSaltSync} as a promise. */
export function genSalt(rounds?: number, minorOrSeedLength?: 'a' | 'b' | number): Promise<string>;
/** The same with a callback. */
export function genSalt(callback: Callback<string>): void;
/** The same with a callback. */
export function genSalt(callback: BcryptjsCallback<string>): void;
/** The same with a callback. */
export function genSalt(rounds: number, callback: Callback<string>): void;
/** The same with a callback. */
export function genSalt(rounds: number, callback: BcryptjsCallback<string>): void;
/** The same with a callback. */
export function genSalt(
  rounds: number,
  minorOrSeedLength: 'a' | 'b' | number,
  callback: Callback<string>,
): void;
export function genSalt(...args: unknown[]): Promise<string> | undefined {
  const [rounds, minor] = args.slice(0, 2).map((one) => (isFunction(one) ? undefined : one));
  return answer(args, async () => genSaltSync(rounds as number, minor as 'a'));
}

function prepareHash(data: unknown, salt: unknown): [Setting, JobSpec] {
  if (data == null || salt == null)
    throw new Error(isFunction(data) ? WRONG_TYPES : 'data and salt arguments required');
  if (!isData(data) || (typeof salt !== 'string' && typeof salt !== 'number'))
    throw new Error(WRONG_TYPES);
  const setting = parseSetting(typeof salt === 'number' ? genSaltSync(salt) : salt);
  if (!setting)
    throw new Error('Invalid salt. Salt must be in the form of: $Vers$log2(NumRounds)$saltvalue');
  return [setting, jobsFor('hash', setting, data, 1)[0] as JobSpec];
}

/** {@link hash} on the calling thread, which it blocks. */
export function hashSync(data: string | Uint8Array, saltOrRounds: string | number): string {
  const [setting, job] = prepareHash(data, saltOrRounds);
  return writeHash(setting, runSync(job));
}

/** Hashes a password on the pool. As in those packages, only its first 72 bytes count. */
export function hash(data: string | Uint8Array, saltOrRounds: string | number): Promise<string>;
/** The same with a callback. */
export function hash(
  data: string | Uint8Array,
  saltOrRounds: string | number,
  callback: Callback<string>,
  onProgress?: ProgressCallback,
): void;
/** The same with a callback. */
export function hash(
  data: string | Uint8Array,
  saltOrRounds: string | number,
  callback?: BcryptjsCallback<string>,
  onProgress?: ProgressCallback,
): void;
export function hash(...args: unknown[]): Promise<string> | undefined {
  return answer(args, async (controls) => {
    checkCallback(args[2]);
    const [setting, job] = prepareHash(args[0], args[1]);
    return writeHash(setting, await submitForKey(job, controls));
  });
}

/** The jobs, and a test of their digests. A hash that cannot be read has no job, and so matches nothing. */
function prepareCompare(data: unknown, stored: unknown, wrongTypes: string) {
  if ([data, stored].some((one) => one == null || isFunction(one)))
    throw new Error('data and hash arguments required');
  if (!isData(data) || typeof stored !== 'string') throw new Error(wrongTypes);
  const setting = parseSetting(stored);
  const [row = ''] = stored.split('\0', 1); // The native code takes a NUL for the end.
  return {
    jobs: setting ? jobsFor('compare', setting, data, 2) : [],
    matches: (digest: Bytes) => timingSafeEqual(writeHash(setting as Setting, digest), row),
  };
}

/** {@link compare} on the calling thread, which it blocks. */
export function compareSync(data: string | Uint8Array, encrypted: string): boolean {
  const { jobs, matches } = prepareCompare(
    data,
    encrypted,
    'data must be a string or Buffer and hash must be a string',
  );
  return jobs.map((job) => runSync(job)).some(matches);
}

/** Checks a password on the pool. As in those packages, a hash that cannot be read gives `false`. */
export function compare(data: string | Uint8Array, encrypted: string): Promise<boolean>;
/** The same with a callback. */
export function compare(
  data: string | Uint8Array,
  encrypted: string,
  callback: Callback<boolean>,
  onProgress?: ProgressCallback,
): void;
/** The same with a callback. */
export function compare(
  data: string | Uint8Array,
  encrypted: string,
  callback?: BcryptjsCallback<boolean>,
  onProgress?: ProgressCallback,
): void;
export function compare(...args: unknown[]): Promise<boolean> | undefined {
  return answer(args, async (controls) => {
    checkCallback(args[2]);
    const { jobs, matches } = prepareCompare(args[0], args[1], 'data and hash must be strings');
    const digests = jobs.map(async (job, i) => submitForKey(job, i === 0 ? controls : {}));
    return (await Promise.all(digests)).some(matches);
  });
}

/** The cost of a hash or a salt. */
export function getRounds(encrypted: string): number {
  if (encrypted == null) throw new Error('hash argument required');
  if (typeof encrypted !== 'string') throw new Error('hash must be a string');
  const rounds = Number(/^\$.[^$]?\$(\d+)/.exec(encrypted)?.[1]);
  if (!rounds) throw new Error('invalid hash provided');
  return rounds;
}

function checkIsString(value: unknown): void {
  if (typeof value !== 'string') throw new Error(`Illegal arguments: ${typeof value}`);
}

/** The start of a hash, with its version, cost and salt, as in `bcryptjs`. */
export function getSalt(encrypted: string): string {
  checkIsString(encrypted);
  if (encrypted.length !== 60) throw new Error(`Illegal hash length: ${encrypted.length} != 60`);
  return encrypted.slice(0, 29);
}

/** Whether bcrypt would pass over the end of this password, as in `bcryptjs`. */
export function truncates(password: string): boolean {
  checkIsString(password);
  return withBytes('truncates', 'password', password, ({ length }) => length > KEY_LENGTH);
}

/** The other exports in one object, for `import bcrypt from`. */
const bcrypt = {
  compare,
  compareSync,
  genSalt,
  genSaltSync,
  getRounds,
  getSalt,
  hash,
  hashSync,
  truncates,
};
export default bcrypt;

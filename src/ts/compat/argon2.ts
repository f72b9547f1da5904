// `hashlanes/compat/argon2`: the calls of the npm package `argon2`, with its options and defaults.
// Like that package, it passes over options that it does not know.
import { requestArgon2, runArgon2 } from '../algorithms/argon2/job.js';
import {
  type Argon2Costs,
  COST_NAMES,
  LANE_COUNTS,
  MAX_U32,
  MIN_KIB_PER_LANE,
  OUTPUT_LENGTHS,
  readVersion,
  toParameters,
  VARIANTS,
} from '../algorithms/argon2/parameters.js';
import { areEqual, type Bytes, type Input, wipe } from '../common/bytes.js';
import { readInteger } from '../common/options.js';
import { enforceLimits, type PasswordLimits, readLimits } from '../kdf-driver/limits.js';
import { readArgon2Row, writeStored } from '../passwords/rows/argon2-row.js';
import { randomSalt } from '../passwords/salt.js';

export type { Bytes, Input, PasswordLimits };

/** A value of the option `type`. */
export const argon2d = 0;
/** A value of the option `type`. */
export const argon2i = 1;
/** A value of the option `type`, and its default. */
export const argon2id = 2;

/** Options of `hash`. As in `argon2`, a number may also be given as text, such as a value of `process.env`. */
export interface HashOptions {
  /** The length of the hash in bytes. Default: 32. */
  hashLength?: number | undefined;
  /** Passes over the memory. Default: 3. */
  timeCost?: number | undefined;
  /** Memory in KiB. Default: 65,536. */
  memoryCost?: number | undefined;
  /** The number of lanes. Default: 4. */
  parallelism?: number | undefined;
  /** The variant: `argon2d`, `argon2i` or `argon2id`, which is the default. */
  type?: 0 | 1 | 2 | undefined;
  /** The version of Argon2: 0x10, or 0x13, which is the default. */
  version?: number | undefined;
  /** Default: 16 random bytes. */
  salt?: Input | undefined;
  /** Further data that is hashed in, and stored in the string. */
  associatedData?: Input | undefined;
  /** A pepper: a key that is hashed in but not stored. */
  secret?: Input | undefined;
}

/** The name of `HashOptions` up to `argon2` 0.44. */
export type Options = HashOptions;

/** Options of `verify`. */
export interface VerifyOptions {
  /** The pepper that the hash was made with. */
  secret?: Input | undefined;
  /** Costs beyond these reject with `COST_LIMIT`. `argon2` has no such option. */
  limits?: PasswordLimits | undefined;
}

/** Node's `Buffer` where there is one, and else a `Uint8Array`. */
export type RawHash = typeof globalThis extends { Buffer: { alloc(size: number): infer Type } }
  ? Type
  : Bytes;

/** Turns digits into a number. Any other text stays as it is, and is refused by name. */
const fromDigits = (value: number) =>
  typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value;

function withDefaults(options: HashOptions | null | undefined) {
  const {
    hashLength = 32,
    timeCost = 3,
    memoryCost = 65_536,
    parallelism = 4,
    type = argon2id,
    version = 0x13,
  } = options ?? {};
  return {
    hashLength: fromDigits(hashLength),
    type: fromDigits(type),
    version: fromDigits(version),
    costs: {
      memoryKiB: fromDigits(memoryCost),
      passes: fromDigits(timeCost),
      parallelism: fromDigits(parallelism),
    },
  };
}

/** `readCosts`, with errors that name the options as the `argon2` package does. */
function checkCosts(call: string, { memoryKiB, passes, parallelism }: Argon2Costs): Argon2Costs {
  const lanes = readInteger(call, 'parallelism', parallelism, LANE_COUNTS);
  return {
    memoryKiB: readInteger(call, 'memoryCost', memoryKiB, [MIN_KIB_PER_LANE * lanes, MAX_U32]),
    passes: readInteger(call, 'timeCost', passes, [1, MAX_U32]),
    parallelism: lanes,
  };
}

const isOtherScheme = (digest: unknown) =>
  typeof digest === 'string' && /^\$(?!argon2(id|i|d)\$)[a-z\d-]{1,32}\$/.test(digest);

/** A digest may have any length, since `hash` writes any. */
const parseDigest = (call: string, digest: unknown) => readArgon2Row(call, digest, Infinity);

/** Hashes a password, and gives the bare hash as bytes. */
export function hash(password: Input, options: HashOptions & { raw: true }): Promise<RawHash>;
/** Hashes a password, and gives a PHC string to store. */
export function hash(
  password: Input,
  options?: HashOptions & { raw?: boolean | undefined },
): Promise<string>;
export async function hash(
  password: Input,
  options?: HashOptions & { raw?: boolean | undefined },
): Promise<string | Bytes> {
  const call = 'hash';
  const { hashLength, type, version, costs } = withDefaults(options);
  const parameters = toParameters(
    checkCosts(call, costs),
    VARIANTS[readInteger(call, 'type', type, [argon2d, argon2id])] as 'argon2id',
    readVersion(call, version),
    readInteger(call, 'hashLength', hashLength, OUTPUT_LENGTHS),
  );
  const { raw, secret, associatedData } = options ?? {};
  const request = requestArgon2(call, parameters, {
    password,
    salt: options?.salt ?? randomSalt(call),
    secret,
    associatedData,
  });
  // The job takes its inputs away, and the string needs two of them.
  const [, salt, , data] = request.inputs.map((input, i) =>
    i % 2 && !raw ? input.slice() : undefined,
  );
  const tag = await runArgon2(request, {});
  if (raw) return globalThis.Buffer?.from(tag.buffer) ?? tag;
  return writeStored(parameters, salt as Bytes, tag, { associatedData: data });
}

/**
 * Checks a password. As in `argon2`, a hash of another scheme gives `false`. Unlike there, a hash
 * beyond `limits` rejects with `COST_LIMIT`.
 */
export async function verify(
  digest: string,
  password: Input,
  options?: VerifyOptions,
): Promise<boolean> {
  if (isOtherScheme(digest)) return false;
  const call = 'verify';
  const fields = parseDigest(call, digest);
  enforceLimits(call, fields, readLimits(call, options?.limits));
  const { variant, version, salt, associatedData } = fields;
  const parameters = toParameters(fields, variant, version, fields.hash.length);
  const inputs = { password, salt, secret: options?.secret, associatedData };
  const computed = await runArgon2(requestArgon2(call, parameters, inputs), {});
  const matches = areEqual(computed, fields.hash);
  wipe(computed);
  return matches;
}

/** Whether the hash has another scheme, version or other costs. As in `argon2`, its `type` does not count. */
export function needsRehash(digest: string, options?: HashOptions): boolean {
  if (isOtherScheme(digest)) return true;
  const { version, costs } = withDefaults(options);
  const found = parseDigest('needsRehash', digest);
  return found.version !== +version || COST_NAMES.some((name) => found[name] !== +costs[name]);
}

/** The other exports in one object, for `import argon2 from`. */
const argon2 = { argon2d, argon2i, argon2id, hash, verify, needsRehash } as const;
export default argon2;

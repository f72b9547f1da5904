// Argon2 hashes in the PHC string format:
//   $argon2id$v=19$m=65536,t=3,p=4[,keyid=<base64>][,data=<base64>]$<salt>$<hash>
import {
  type Argon2Costs,
  type Argon2Variant,
  type Argon2Version,
  COST_NAMES,
  LANE_COUNTS,
  MAX_U32,
  MIN_KIB_PER_LANE,
  OUTPUT_LENGTHS,
  readArgon2Options,
  readCosts,
  readVersion,
  SALT_LENGTHS,
  VARIANTS,
} from '../../algorithms/argon2/parameters.js';
import { refuseExtra, unlessFromLoop } from '../../common/arguments.js';
import { encodeUnpaddedBase64 } from '../../common/base64.js';
import { type Bytes, copyInput, type Input } from '../../common/bytes.js';
import { wrongType } from '../../common/errors.js';
import { explainUnread } from './explain-unread.js';
import type { Refuse } from './format-types.js';
import { parseBytes, parseNumber, parseParameters, refuserOfEnd } from './phc-fields.js';
import { CUT_OFF, cleanRow, MAX_STORED_LENGTH, refuserOf, withoutPrefix } from './row-text.js';

/** The length of the hashes that this library writes. */
export const HASH_LENGTH = 32;

/** The base64 of a 16-byte salt. */
export const SALT_DIGITS = 22;
/** The base64 of a 64-byte hash. Our own hashes have 43 digits. */
const LONG_HASH_DIGITS = 86;

/** The fields of a stored Argon2 hash. */
export interface PasswordHash<Field = Bytes> extends Argon2Costs {
  /** Which Argon2 made the hash. */
  variant: Argon2Variant;
  /** The `v` parameter. A string without one has version 16. */
  version: Argon2Version;
  /** The salt, of at least 8 bytes. */
  salt: Field;
  /** The output of Argon2, of at least 4 bytes. */
  hash: Field;
  /** The `data` parameter, which is hashed in. */
  associatedData?: Field | undefined;
  /** The `keyid` parameter: a label that says which secret to use. It is not hashed in. */
  keyId?: Field | undefined;
}

export function parseCosts(
  { m, t, p }: Partial<Record<string, string>>,
  refuse: Refuse,
): Argon2Costs {
  const parallelism = parseNumber('p', p, LANE_COUNTS, refuse);
  return {
    memoryKiB: parseNumber('m', m, [MIN_KIB_PER_LANE * parallelism, MAX_U32], refuse),
    passes: parseNumber('t', t, [1, MAX_U32], refuse),
    parallelism,
  };
}

/** Undefined if the row does not begin like an Argon2 hash. */
export function parseArgon2(row: string, refuse: Refuse): PasswordHash | undefined {
  const fields = withoutPrefix(row).split('$');
  const variant = fields[1] as Argon2Variant;
  if (fields[0] || fields.length < 3 || !VARIANTS.includes(variant)) return undefined;
  // Strings from before April 2016 name no version.
  if (!fields[2]?.startsWith('v=')) fields.splice(2, 0, 'v=16');
  const { 2: version, 3: parameters = '', 4: salt, 5: hash } = fields;
  if (hash === undefined && salt && salt.length >= SALT_DIGITS)
    refuse('it has a salt and no hash, as the parameters for deriveKeys have');
  if (salt === undefined || !hash) return refuse(`it ends before the hash${CUT_OFF}`);
  if (version !== 'v=19' && version !== 'v=16') refuse('its version is neither 19 nor 16');
  if (fields.length > 6) refuse('it has more fields after the hash');

  const { data, keyid, ...costs } = parseParameters(
    parameters,
    ['m', 't', 'p', 'keyid', 'data'],
    refuse,
  );
  const isShort = hash.length < LONG_HASH_DIGITS && !/^.{43}=?$/.test(hash);
  const refuseHash = refuserOfEnd(hash, isShort, refuse);
  const parsed: PasswordHash = {
    variant,
    version: version === 'v=19' ? 19 : 16,
    ...parseCosts(costs, refuse),
    salt: parseBytes('salt', salt, SALT_LENGTHS[0], refuse),
    hash: parseBytes('hash', hash, OUTPUT_LENGTHS[0], refuseHash),
  };
  if (data) parsed.associatedData = parseBytes('data', data, 0, refuse);
  if (keyid) parsed.keyId = parseBytes('keyid', keyid, 0, refuse);
  return parsed;
}

/**
 * Reads a stored Argon2 hash, in any form in which `verifyPassword` reads one. It applies no cost limits.
 *
 * @throws {HashlanesError} `MALFORMED_HASH`, saying why.
 */
export function parsePasswordHash(stored: Input): PasswordHash;
export function parsePasswordHash(stored: Input, extra?: unknown): PasswordHash {
  const call = 'parsePasswordHash';
  refuseExtra(call, unlessFromLoop(extra));
  return readArgon2Row(call, stored);
}

/** For the calls that take no other format. */
export function readArgon2Row(call: string, stored: unknown, maxLength?: number): PasswordHash {
  const [row, refuse] = [cleanRow(call, stored, maxLength), refuserOf(call)];
  return parseArgon2(row, refuse) ?? refuse(explainUnread(row));
}

/** For fields that are known to be right. */
export function writeStored(
  { variant, version, memoryKiB, passes, parallelism }: Omit<PasswordHash, 'salt' | 'hash'>,
  salt: Uint8Array,
  hash: Uint8Array,
  { keyId, associatedData }: Pick<PasswordHash<Uint8Array>, 'keyId' | 'associatedData'>,
): string {
  const optional = (name: string, value?: Uint8Array) =>
    value?.length ? `,${name}=${encodeUnpaddedBase64(value)}` : '';
  const more = optional('keyid', keyId) + optional('data', associatedData);
  const parameters = `m=${memoryKiB},t=${passes},p=${parallelism}${more}`;
  return `$${variant}$v=${version}$${parameters}$${encodeUnpaddedBase64(salt)}$${encodeUnpaddedBase64(hash)}`;
}

/** Writes a hash as a PHC string. Few other libraries read one that has `associatedData` or `keyId`. */
export function formatPasswordHash(fields: PasswordHash<Input>): string {
  const call = 'formatPasswordHash';
  const names = [
    'variant',
    'version',
    ...COST_NAMES,
    'salt',
    'hash',
    'associatedData',
    'keyId',
  ] as const;
  const given = readArgon2Options(call, fields, names, 'fields');

  const { variant } = given;
  const variants = `one of ${VARIANTS.join(', ')}`;
  if (typeof variant !== 'string') throw wrongType(call, 'variant', variants, variant);
  if (!VARIANTS.includes(variant as Argon2Variant))
    throw new RangeError(`${call}: variant must be ${variants}`);
  const version = readVersion(call, given.version);
  const costs = readCosts(call, given);

  const read = (name: keyof typeof given, minLength: number) =>
    copyInput(call, name, given[name], [minLength, MAX_STORED_LENGTH]);
  const [keyId, associatedData] = (['keyId', 'associatedData'] as const).map((name) =>
    given[name] === undefined ? undefined : read(name, 0),
  );
  const [salt, hash] = [read('salt', SALT_LENGTHS[0]), read('hash', OUTPUT_LENGTHS[0])];
  const text = writeStored({ ...costs, variant: variant as Argon2Variant, version }, salt, hash, {
    keyId,
    associatedData,
  });
  if (text.length > MAX_STORED_LENGTH) {
    throw new RangeError(
      `${call}: the result must be at most ${MAX_STORED_LENGTH} characters long, got ${text.length}`,
    );
  }
  return text;
}

/** Whether the row is Argon2id, version 19, at exactly these costs. */
export function hasCosts(fields: PasswordHash, costs: Argon2Costs): boolean {
  return (
    fields.variant === 'argon2id' &&
    fields.version === 19 &&
    COST_NAMES.every((name) => fields[name] === costs[name])
  );
}

/**
 * A narrow column cuts off the end of a hash, and what is left may still be well-formed. Argon2 hashes
 * its output's length in, so only a hash of the whole length shows that. This is the likeliest one.
 */
export function lengthBeforeCut({ hash: { length } }: PasswordHash): number {
  return length <= HASH_LENGTH ? HASH_LENGTH : Math.max(length, 64);
}

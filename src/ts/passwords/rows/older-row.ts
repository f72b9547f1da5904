// Reading rows in the formats that the caller has enabled.
import { typeName, wrongType } from '../../common/errors.js';
import type { Limits } from '../../kdf-driver/limits.js';
import type { PasswordFormat, PasswordRecord, Refuse } from './format-types.js';
import { CUT_OFF, meansNoPassword } from './row-text.js';

/** A shorter digest is too easy to hit, and an empty one would match every password. */
const MIN_DIGEST_LENGTH = 16;

export function readFormats(call: string, value: unknown = []): PasswordFormat[] {
  const formats = [...new Set([value].flat(2))] as PasswordFormat[];
  for (const format of formats)
    if (typeof format?.read !== 'function')
      throw wrongType(call, 'each of formats', 'a format', format);
  return formats;
}

/** A format may be the caller's own. Two `ArrayBuffer`s have no elements, and so would always compare as equal. */
export function checkDigest(call: string, digest: Uint8Array): Uint8Array {
  if (typeName(digest) === 'Uint8Array') return digest;
  throw wrongType(call, "a format's digest", 'a Uint8Array', digest);
}

/** A row of another system, as one format reads it. */
export interface OlderRow {
  readonly format: string;
  readonly record: PasswordRecord;
}

/**
 * The row as each format reads it. Some forms do not say what wrote them, so there may be several.
 * If the only formats that know the row find it damaged, this throws the first one's error.
 */
export function readOlderRows(
  row: string,
  formats: readonly PasswordFormat[],
  refuse: Refuse,
): OlderRow[] {
  const rows = [];
  const errors = [];
  for (const format of meansNoPassword(row, formats) ? [] : formats) {
    try {
      const record = format.read(row, refuse);
      if (!record) continue;
      if (!(record.digest.byteLength >= MIN_DIGEST_LENGTH))
        refuse(`its hash is shorter than ${MIN_DIGEST_LENGTH} bytes${CUT_OFF}`);
      rows.push({ format: format.name, record });
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0 && rows.length === 0) throw errors[0];
  return rows;
}

/** The limits on rounds are for a password of up to this many bytes. */
const BYTES_PER_ROUND = 128;

/** sha-crypt and phpass hash the password again in every round, so more rounds allow fewer bytes. */
export function maxPasswordLengthOf({ record }: OlderRow, limits: Limits): number {
  const { maxShaCryptRounds: rounds, maxPhpassCost: log2Rounds } = record.costs ?? {};
  const roomFor = (times: number) => BYTES_PER_ROUND * Math.floor(times);
  return Math.min(
    record.maxPasswordLength ?? Infinity,
    rounds ? roomFor(limits.maxShaCryptRounds / rounds) : Infinity,
    log2Rounds ? roomFor(2 ** (limits.maxPhpassCost - log2Rounds)) : Infinity,
  );
}

// What the formats share: telling a row by its prefix, and finding its digest.
import type { Bytes } from '../common/bytes.js';
import type { PasswordFormat, PasswordRecord, Refuse } from '../passwords/rows/format-types.js';
import { refuserOfEnd } from '../passwords/rows/phc-fields.js';
import { CUT_OFF } from '../passwords/rows/row-text.js';
import type { Encoding } from './encodings.js';

/** What a scheme and its costs decide of a record. `defineFormat` adds the digest and the blank. */
export type Scheme = Omit<PasswordRecord, 'digest' | 'blank'>;

/** The groups of a pattern that has matched. One that is optional may be undefined all the same. */
export type Fields = readonly [string, string, string, string, string];

/** A form of row that ends in its digest. */
export interface Form {
  readonly name: string;
  /** Matches what comes before the fields, in rows of this form alone. */
  readonly prefix: RegExp;
  /** Matches all that follows. Its last group is the digest. */
  readonly fields: RegExp;
  /** The form in words, for an error. */
  readonly shape: string;
  readonly encoding: Encoding;
  /** `length` is that of the row's digest. Where the form fixes one, this gives it as `digestLength`. */
  read(fields: Fields, refuse: Refuse, length: number): SizedScheme;
}

export type SizedScheme = Scheme & { readonly digestLength?: number | undefined };

export function checkLength(
  name: string,
  bytes: Uint8Array,
  length: number | undefined,
  refuse: Refuse,
): void {
  if (length !== undefined && bytes.length !== length)
    refuse(`its ${name} has ${bytes.length} bytes and not ${length}`);
}

/** The bytes that a field's digits stand for. */
const lengthOf = ({ bitsPerDigit }: Encoding, text: string) =>
  Math.floor((text.replace(/[=\r\n]/g, '').length * bitsPerDigit) / 8);

/**
 * Decodes a row's last field. A short PBKDF2 or scrypt digest is the start of the whole one, so a
 * `length` that is known must be demanded.
 */
export function decodeEnd(
  encoding: Encoding,
  text: string,
  length: number | undefined,
  refuse: Refuse,
): Bytes {
  const refuseEnd = refuserOfEnd(text, lengthOf(encoding, text) < (length ?? Infinity), refuse);
  const bytes = encoding.decode('hash', text, refuseEnd);
  checkLength('hash', bytes, length, refuseEnd);
  return bytes;
}

/** HMAC pads its key with NULs, so PBKDF2 and scrypt take a password with any number of them after it. */
export const endsInNul = (password: Uint8Array) => password.at(-1) === 0;

/** The digest and the blank of a row that is one encoded piece, with its digest from `start` to `end`. */
export function digestIn(
  bytes: Bytes,
  [start, end]: readonly [number, number?],
  encode: (bytes: Bytes) => string,
  prefix = '',
) {
  return {
    digest: bytes.slice(start, end),
    blank: prefix + encode(bytes.slice().fill(0, start, end)),
  };
}

/** bcrypt's 60 characters are the most that a form fixes. */
const MOST_MISSING = 60;

/** Whether more text would complete the fields. Each `$` adds a field, or a character to one of fixed width. */
function endsEarly(fields: RegExp, text: string): boolean {
  for (let count = 1; count <= MOST_MISSING; count++)
    if (fields.test(text + '$'.repeat(count))) return true;
  return false;
}

export function defineFormat({
  name,
  prefix,
  fields,
  shape,
  encoding,
  read,
}: Form): PasswordFormat {
  return Object.freeze({
    name,
    read(row: string, refuse: Refuse) {
      const start = prefix.exec(row);
      if (!start) return undefined;
      const rest = row.slice(start[0].length);
      const [, ...groups] =
        fields.exec(rest) ??
        refuse(`it does not have the form ${shape}${endsEarly(fields, rest) ? CUT_OFF : ''}`);
      const text = groups.at(-1) as string;
      const { digestLength, ...scheme } = read(
        groups as unknown as Fields,
        refuse,
        lengthOf(encoding, text),
      );
      const digest = decodeEnd(encoding, text, digestLength, refuse);
      const blank =
        row.slice(0, row.length - text.length) + text.replace(/[^=\r\n]/g, encoding.zero);
      return { ...scheme, digest, blank };
    },
  });
}

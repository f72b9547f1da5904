// What the formats share: telling a row by its prefix, and decoding its fields.
import { BASE64_DIGITS, encodeUnpaddedBase64 } from '../common/base64.js';
import type { Bytes } from '../common/bytes.js';
import { fromHex } from '../common/hex.js';
import type { PasswordFormat, PasswordRecord, Refuse } from '../passwords/format.js';
import { parseBytes } from '../passwords/phc.js';

/** What a scheme and its costs decide of a record. `defineFormat` adds the digest and the blank. */
export type Scheme = Omit<PasswordRecord, 'digest' | 'blank'>;

/** The groups of a pattern that has matched. One that is optional may be undefined all the same. */
export type Fields = readonly [string, string, string, string, string];

/** How a digest is written. */
export interface Encoding {
  /** The character for bits that are all zero. */
  readonly zero: string;
  decode(name: string, text: string, refuse: Refuse): Bytes;
}

export const BASE64: Encoding = {
  zero: 'A',
  decode: (name, text, refuse) => parseBytes(name, text, 0, refuse),
};

export const HEX: Encoding = {
  zero: '0',
  decode(name, text, refuse) {
    if (/[^\da-f]/i.test(text)) refuse(`its ${name} is not hexadecimal`);
    if (text.length % 2 > 0)
      refuse(`its ${name} has an odd number of digits; it may have been cut off`);
    return fromHex(text);
  },
};

/** MySQL and PostgreSQL break base64 into lines when they export it. */
export const withoutLineEnds = (text: string) => text.replace(/[\r\n]/g, '');

/** passlib's base64, with `.` for `+`. */
export const DOT64: Encoding = {
  zero: 'A',
  decode: (name, text, refuse) => BASE64.decode(name, text.replaceAll('.', '+'), refuse),
};

const BCRYPT_DIGITS = './ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
const CRYPT_DIGITS = './0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

function valuesOf(digits: string, name: string, text: string, refuse: Refuse): number[] {
  const values = Array.from(text, (character) => digits.indexOf(character));
  if (values.includes(-1)) refuse(`its ${name} has a character outside its alphabet`);
  return values;
}

/** base64 in another alphabet. */
export const BCRYPT64: Encoding = {
  zero: '.',
  decode: (name, text, refuse) =>
    BASE64.decode(
      name,
      valuesOf(BCRYPT_DIGITS, name, text, refuse)
        .map((value) => BASE64_DIGITS[value])
        .join(''),
      refuse,
    ),
};

export function toBcrypt64(bytes: Uint8Array): string {
  return encodeUnpaddedBase64(bytes).replace(/./g, (digit) =>
    BCRYPT_DIGITS.charAt(BASE64_DIGITS.indexOf(digit)),
  );
}

/** All of a bcrypt hash but its digest. */
export const writeBcryptSalt = (version: string, cost: number, salt: Uint8Array) =>
  `$${version}$${String(cost).padStart(2, '0')}$${toBcrypt64(salt)}`;

/** bcrypt's 22 characters of salt have four bits too many, which some old writers set at random. */
export function parseBcryptSalt(text: string, refuse: Refuse): Bytes {
  return BCRYPT64.decode('salt', `${text}..`, refuse).slice(0, 16);
}

/** One little-endian number, six bits to a character from the bottom. */
export const CRYPT64: Encoding = {
  zero: '.',
  decode(name, text, refuse) {
    const bytes = [];
    let [bits, bitCount] = [0, 0];
    for (const value of valuesOf(CRYPT_DIGITS, name, text, refuse)) {
      bits |= value << bitCount;
      for (bitCount += 6; bitCount >= 8; bitCount -= 8, bits >>= 8) bytes.push(bits & 255);
    }
    if (bits > 0 || bitCount === 6)
      refuse(`its ${name} ends in stray bits; it may have been cut off`);
    return Uint8Array.from(bytes);
  },
};

export function parseCryptNumber(name: string, text: string, refuse: Refuse): number {
  return valuesOf(CRYPT_DIGITS, name, text, refuse).reduceRight(
    (number, value) => 64 * number + value,
    0,
  );
}

/** A short PBKDF2 or scrypt digest is the start of the whole one, so a known length must be demanded. */
export function checkLength(
  name: string,
  bytes: Uint8Array,
  length: number | undefined,
  refuse: Refuse,
): void {
  if (length !== undefined && bytes.length !== length)
    refuse(
      `its ${name} has ${bytes.length} bytes and not ${length}${bytes.length < length ? '; it may have been cut off' : ''}`,
    );
}

/** HMAC pads its key with NULs, so PBKDF2 and scrypt take a password with any number of them after it. */
export const endsInNul = (password: Uint8Array) => password.at(-1) === 0;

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
  readonly hasFreeSalt?: boolean;
  /** `length` is that of the row's digest. Where the form fixes one, this gives it as `digestLength`. */
  read(
    fields: Fields,
    refuse: Refuse,
    length: number,
  ): Scheme & { readonly digestLength?: number | undefined };
}

/** The usual home-made form. The salt is hashed as text. */
export const SALT_AND_HEX = {
  prefix: /^(?=.+:[\da-f]*$)/i,
  fields: /^(.+):([^:]*)$/,
  shape: '<salt>:<hash>',
  encoding: HEX,
  hasFreeSalt: true,
} as const;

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

export function defineFormat({
  name,
  prefix,
  fields,
  shape,
  encoding,
  hasFreeSalt,
  read,
}: Form): PasswordFormat {
  return Object.freeze({
    name,
    hasFreeSalt,
    read(row: string, refuse: Refuse) {
      const start = prefix.exec(row);
      if (!start) return undefined;
      const [, ...groups] =
        fields.exec(row.slice(start[0].length)) ??
        refuse(`it does not have the form ${shape}; it may have been cut off`);
      const text = groups.at(-1) as string;
      const digest = encoding.decode('hash', text, refuse);
      const { digestLength, ...scheme } = read(groups as unknown as Fields, refuse, digest.length);
      checkLength('hash', digest, digestLength, refuse);
      const blank =
        row.slice(0, row.length - text.length) + text.replace(/[^=\r\n]/g, encoding.zero);
      return { ...scheme, digest, blank };
    },
  });
}

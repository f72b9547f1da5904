// The alphabets in which other systems write salts and digests.
import { BASE64_DIGITS, encodeUnpaddedBase64 } from '../common/base64.js';
import type { Bytes } from '../common/bytes.js';
import { fromHex } from '../common/hex.js';
import type { Refuse } from '../passwords/rows/format-types.js';
import { parseBytes } from '../passwords/rows/phc-fields.js';

/** How a digest is written. */
export interface Encoding {
  /** The character for bits that are all zero. */
  readonly zero: string;
  readonly bitsPerDigit: number;
  decode(name: string, text: string, refuse: Refuse): Bytes;
}

export const BASE64: Encoding = {
  zero: 'A',
  bitsPerDigit: 6,
  decode: (name, text, refuse) => parseBytes(name, text, 0, refuse),
};

export const HEX: Encoding = {
  zero: '0',
  bitsPerDigit: 4,
  decode(name, text, refuse) {
    if (/[^\da-f]/i.test(text)) refuse(`its ${name} is not hexadecimal`);
    if (text.length % 2 > 0) refuse(`its ${name} has an odd number of digits`);
    return fromHex(text);
  },
};

/** MySQL and PostgreSQL break base64 into lines when they export it. */
export const withoutLineEnds = (text: string) => text.replace(/[\r\n]/g, '');

/** passlib's base64, with `.` for `+`. */
export const DOT64: Encoding = {
  zero: 'A',
  bitsPerDigit: 6,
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
  bitsPerDigit: 6,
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
  bitsPerDigit: 6,
  decode(name, text, refuse) {
    const bytes = [];
    let [bits, bitCount] = [0, 0];
    for (const value of valuesOf(CRYPT_DIGITS, name, text, refuse)) {
      bits |= value << bitCount;
      for (bitCount += 6; bitCount >= 8; bitCount -= 8, bits >>= 8) bytes.push(bits & 255);
    }
    if (bits > 0 || bitCount === 6) refuse(`its ${name} ends in stray bits`);
    return Uint8Array.from(bytes);
  },
};

export function parseCryptNumber(name: string, text: string, refuse: Refuse): number {
  return valuesOf(CRYPT_DIGITS, name, text, refuse).reduceRight(
    (number, value) => 64 * number + value,
    0,
  );
}

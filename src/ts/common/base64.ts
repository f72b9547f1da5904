import { refuseExtra, unlessFromLoop } from './arguments.js';
import { type Bytes, type Input, withBytes } from './bytes.js';
import { wrongType } from './errors.js';
import { fromLatin1, toLatin1 } from './latin1.js';
import { readOptions } from './options.js';

export const BASE64_DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

export function encodeBase64(bytes: Uint8Array): string {
  return btoa(toLatin1(bytes));
}

export function encodeUnpaddedBase64(bytes: Uint8Array): string {
  return encodeBase64(bytes).replace(/=+$/, '');
}

const toUrlAlphabet = (text: string) => text.replaceAll('+', '-').replaceAll('/', '_');

export function encodeBase64Url(bytes: Uint8Array): string {
  return toUrlAlphabet(encodeUnpaddedBase64(bytes));
}

/**
 * Reads standard base64, with or without padding. `refuse` gets the rest of a sentence about the
 * text. `atob` alone would pass over damage.
 */
export function decodeBase64(text: string, refuse: (why: string) => never): Bytes {
  if (!/^[A-Za-z\d+/]*={0,2}$/.test(text)) {
    const hint = text.includes(' ') ? ' (form decoding turns + into a space)' : '';
    refuse(`is not standard base64${hint}`);
  }
  const digits = text.replaceAll('=', '');
  if (digits.length % 4 === 1 || (digits !== text && text.length % 4 !== 0))
    refuse('has an impossible length for base64');

  const bytes = fromLatin1(atob(digits));
  if (encodeUnpaddedBase64(bytes) !== digits) refuse('ends in stray base64 bits');
  return bytes;
}

/** Options of `toBase64`, which are those of `Uint8Array.prototype.toBase64`. */
export interface Base64Options {
  /** `'base64url'` writes `-` and `_` in place of `+` and `/`. Default: `'base64'`. */
  alphabet?: 'base64' | 'base64url' | undefined;
  /** Leaves out the `=` at the end. Default: `false`, for either alphabet. */
  omitPadding?: boolean | undefined;
}

function readBase64Options(call: string, given: unknown) {
  const options = unlessFromLoop(given);
  if (typeof options !== 'object') refuseExtra(call, options);
  return readOptions(call, options, ['alphabet', 'omitPadding']);
}

/** Bytes as base64: by default in the standard alphabet, with padding. */
export function toBase64(input: Input, options?: Base64Options): string;
/** The same as a callback, as in `digests.map(toBase64)`. */
export function toBase64(input: Input): string;
export function toBase64(input: Input, options?: unknown): string {
  const call = 'toBase64';
  const { alphabet = 'base64', omitPadding } = readBase64Options(call, options);
  if (alphabet !== 'base64' && alphabet !== 'base64url')
    throw new TypeError(`${call}: alphabet must be 'base64' or 'base64url'`);
  const text = withBytes(call, 'input', input, omitPadding ? encodeUnpaddedBase64 : encodeBase64);
  return alphabet === 'base64url' ? toUrlAlphabet(text) : text;
}

/**
 * Reads base64 in the standard or the URL-safe alphabet, with or without padding. Line ends, and
 * white space around the text, are passed over. Anything else is a `RangeError`.
 */
export function fromBase64(text: string): Bytes;
export function fromBase64(text: string, extra?: unknown): Bytes {
  const call = 'fromBase64';
  if (typeof text !== 'string') throw wrongType(call, 'text', 'a string', text);
  readBase64Options(call, extra); // The options of `toBase64` change nothing here.
  const standard = text
    .trim()
    .replace(/[\r\n]/g, '')
    .replaceAll('-', '+')
    .replaceAll('_', '/');
  return decodeBase64(standard, (why) => {
    throw new RangeError(`${call}: text ${why}`);
  });
}

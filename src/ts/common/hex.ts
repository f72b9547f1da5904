import { refuseExtra, unlessFromLoop } from './arguments.js';
import { type Bytes, type Input, withBytes } from './bytes.js';
import { wrongType } from './errors.js';

/** The character code of a digit, with no branch or table: the bytes may be a key. */
const digitCode = (nibble: number) => 48 + nibble + (((9 - nibble) >> 31) & 39);

/** Bytes as lower-case hexadecimal. */
export function toHex(input: Input): string;
export function toHex(input: Input, extra?: unknown): string {
  refuseExtra('toHex', unlessFromLoop(extra));
  return withBytes('toHex', 'input', input, encodeHex);
}

/** An engine takes only so many arguments. */
const BYTES_PER_CALL = 2048;

function encodePiece(bytes: Uint8Array): string {
  const codes = new Array<number>(2 * bytes.length); // Far quicker to make than a typed array.
  for (let i = 0; i < bytes.length; i++) {
    const byte = bytes[i] as number;
    codes[2 * i] = digitCode(byte >> 4);
    codes[2 * i + 1] = digitCode(byte & 15);
  }
  return String.fromCharCode(...codes);
}

export function encodeHex(bytes: Uint8Array): string {
  if (bytes.length <= BYTES_PER_CALL) return encodePiece(bytes);
  let text = '';
  for (let at = 0; at < bytes.length; at += BYTES_PER_CALL)
    text += encodePiece(bytes.subarray(at, at + BYTES_PER_CALL));
  return text;
}

/** Names the start of the text by its kind alone, since it may be part of a key. */
function describeStray(rest: string): string {
  if (/^[\r\n]/.test(rest)) return 'a line end; trim it';
  if (/^\s/.test(rest)) return 'white space; remove it';
  return /^x/i.test(rest) ? 'an x; leave out the prefix 0x or \\x' : 'another character';
}

/** Reads hexadecimal in either case. Anything else, white space and `0x` included, is a `RangeError`. */
export function fromHex(text: string): Bytes;
export function fromHex(text: string, extra?: unknown): Bytes {
  if (typeof text !== 'string') throw wrongType('fromHex', 'text', 'a string', text);
  refuseExtra('fromHex', unlessFromLoop(extra));
  const stray = text.search(/[^\da-f]/i);
  if (stray >= 0) {
    throw new RangeError(
      `fromHex: text must hold only hexadecimal digits, but at index ${stray} it has ${describeStray(text.slice(stray))}`,
    );
  }
  if (text.length % 2 === 1) {
    throw new RangeError(`fromHex: text must have an even number of digits, got ${text.length}`);
  }
  const nibbleAt = (i: number) => (text.charCodeAt(i) & 15) + 9 * (text.charCodeAt(i) >> 6);
  const bytes = new Uint8Array(text.length / 2);
  for (let i = 0; i < bytes.length; i++) bytes[i] = (nibbleAt(2 * i) << 4) | nibbleAt(2 * i + 1);
  return bytes;
}

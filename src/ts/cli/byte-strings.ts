// A file's name is bytes, in any encoding or none. The command keeps names, and the lines that hold them,
// as strings with one character for each byte.
import { isUtf8 } from 'node:buffer';
import { fs } from '../platform/node/modules.js';

export type ByteString = string;

const isAscii = (text: string) => !/[\x80-\uffff]/.test(text);

export const bytesOf = (string: ByteString) => Buffer.from(string, 'latin1');

export const fromText = (text: string): ByteString =>
  isAscii(text) ? text : Buffer.from(text).toString('latin1');

/** Undefined for bytes that are not UTF-8. */
export function toText(string: ByteString): string | undefined {
  if (isAscii(string)) return string;
  const bytes = bytesOf(string);
  return isUtf8(bytes) ? bytes.toString() : undefined;
}

/** Node has put U+FFFD for the bytes of an argument that are not UTF-8. Linux still has the real ones. */
export function argumentsAsBytes(args: readonly string[]): ByteString[] {
  if (process.platform !== 'linux' || !args.some((one) => one.includes('\ufffd')))
    return args.map(fromText);
  const real = fs
    .readFileSync('/proc/self/cmdline', 'latin1')
    .split('\0')
    .slice(-args.length - 1, -1);
  return args.map((one, i) =>
    bytesOf(real[i] ?? '').toString() === one ? (real[i] as string) : fromText(one),
  );
}

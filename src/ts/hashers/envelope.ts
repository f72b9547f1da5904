// The wrapping of saved state, which docs/reference/stored-formats.md specifies:
//
//   "HLS" | version | fields, the first of them a name | CRC-32 of all before it
//
// A field is a 32-bit length and that many bytes. Everything is little-endian.

import { allocate, type Bytes, viewOf } from '../common/bytes.js';
import { HashlanesError } from '../common/errors.js';
import { fromLatin1, toLatin1 } from '../common/latin1.js';

const MAGIC = 'HLS';
const LATEST_VERSION = 2;

/** The CRC of zlib, without a table: state may be secret, and an index would show in the cache. */
function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) {
    crc ^= bytes[at] as number;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (0xedb8_8320 & -(crc & 1));
  }
  return ~crc >>> 0;
}

/** A whole number below 2^53. */
export function fromNumber(value: number, length: number): Uint8Array {
  return new Uint8Array(length).map((_, i) => value / 256 ** i);
}

/** Exact below 2^53, and at least that much otherwise. */
export function toNumber(bytes: Uint8Array): number {
  return bytes.reduceRight((value, byte) => value * 256 + byte, 0);
}

export function invalidState(name: string, why: string): HashlanesError {
  return new HashlanesError('INVALID_STATE', `${name}.restore: ${why}`);
}

export function seal(name: string, version: number, content: readonly Uint8Array[]): Bytes {
  const fields = [fromLatin1(name), ...content];
  const bytes = allocate(
    name,
    fields.reduce((sum, field) => sum + 4 + field.length, 8),
  );
  let at = 0;
  function put(part: Uint8Array): void {
    bytes.set(part, at);
    at += part.length;
  }
  put(fromLatin1(MAGIC));
  put(fromNumber(version, 1));
  for (const field of fields) {
    put(fromNumber(field.length, 4));
    put(field);
  }
  put(fromNumber(crc32(bytes.subarray(0, at)), 4));
  return bytes;
}

/** The version, and views of the fields after the name. */
export function unseal(
  name: string,
  saved: unknown,
  countFields: (version: number) => number,
  maxLength: number,
): { version: number; fields: Uint8Array[] } {
  if (typeof saved === 'string')
    throw invalidState(name, 'this is text; decode it to the bytes that save() gave');
  const bytes = viewOf(`${name}.restore`, 'the state', saved);
  let at = 0;
  function take(length: number): Uint8Array {
    at += length;
    return bytes.subarray(at - length, at);
  }

  if (bytes.length < 8 || bytes.length > maxLength || toLatin1(take(3)) !== MAGIC)
    throw invalidState(name, 'this is not saved state');
  const version = toNumber(take(1));
  if (version < 1 || version > LATEST_VERSION)
    throw invalidState(name, `the state has the unknown format version ${version}`);
  if (toNumber(bytes.subarray(-4)) !== crc32(bytes.subarray(0, -4)))
    throw invalidState(name, 'the state is damaged or cut off');

  const takeField = () => take(toNumber(take(4)));
  const owner = toLatin1(takeField().subarray(0, 40));
  if (owner !== name)
    throw invalidState(
      name,
      `the state belongs to ${/^[\w()]+$/.test(owner) ? owner : 'another algorithm'}`,
    );
  const fields = Array.from({ length: countFields(version) }, takeField);
  if (at !== bytes.length - 4) throw invalidState(name, 'the state has the wrong fields');
  return { version, fields };
}

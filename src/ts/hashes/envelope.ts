// The wrapping of saved state, which docs/saved-state.md specifies:
//
//   "HLS" | version | fields, the first of them a name | CRC-32 of all before it
//
// A field is a 32-bit length and that many bytes. Everything is little-endian.
import { fromLatin1, toLatin1 } from '../common/base64.js';
import { allocate, type Bytes, viewOf } from '../common/bytes.js';
import { HashlanesError } from '../common/errors.js';

const MAGIC = 'HLS';
const VERSION = 1;
const HEADER_BYTES = 4;

/** The CRC of zlib, without a table: state may be secret, and an index would show in the cache. */
function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) {
    crc ^= bytes[at] as number;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (0xedb8_8320 & -(crc & 1));
  }
  return ~crc >>> 0;
}

const dataView = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export function invalidState(name: string, why: string): HashlanesError {
  return new HashlanesError('INVALID_STATE', `${name}.restore: ${why}`);
}

export function seal(name: string, content: readonly Uint8Array[]): Bytes {
  const fields = [fromLatin1(name), ...content];
  const bytes = allocate(
    name,
    fields.reduce((sum, field) => sum + 4 + field.length, HEADER_BYTES + 4),
  );
  const view = dataView(bytes);
  bytes.set([...fromLatin1(MAGIC), VERSION]);
  let at = HEADER_BYTES;
  for (const field of fields) {
    view.setUint32(at, field.length, true);
    bytes.set(field, at + 4);
    at += 4 + field.length;
  }
  view.setUint32(at, crc32(bytes.subarray(0, at)), true);
  return bytes;
}

/** Views of the `count` fields after the name. */
export function unseal(
  name: string,
  saved: unknown,
  count: number,
  maxLength: number,
): Uint8Array[] {
  if (typeof saved === 'string')
    throw invalidState(name, 'this is text; decode it to the bytes that save() gave');
  const bytes = viewOf(`${name}.restore`, 'the state', saved);
  const view = dataView(bytes);
  const end = bytes.length - 4;
  if (
    end < HEADER_BYTES ||
    end > maxLength ||
    toLatin1(bytes.subarray(0, MAGIC.length)) !== MAGIC
  ) {
    throw invalidState(name, 'this is not saved state');
  }
  if (bytes[MAGIC.length] !== VERSION) {
    throw invalidState(
      name,
      `the state has format version ${bytes[MAGIC.length]}, which this release does not know`,
    );
  }
  if (view.getUint32(end, true) !== crc32(bytes.subarray(0, end))) {
    throw invalidState(name, 'the state is damaged or cut off');
  }

  const fields: Uint8Array[] = [];
  let at = HEADER_BYTES;
  while (at + 4 <= end && fields.length <= count) {
    const start = at + 4;
    at = start + view.getUint32(at, true);
    fields.push(bytes.subarray(start, at));
  }
  const owner = toLatin1(fields.shift()?.subarray(0, 40) ?? new Uint8Array());
  if (owner !== name) {
    throw invalidState(
      name,
      `the state belongs to ${/^[\w()]+$/.test(owner) ? owner : 'another algorithm'}`,
    );
  }
  if (at !== end || fields.length !== count)
    throw invalidState(name, 'the state has the wrong fields');
  return fields;
}

/** A whole number below 2^53, as a field of 8 bytes. */
export function toField(value: number): Uint8Array {
  const field = new Uint8Array(8);
  dataView(field).setBigUint64(0, BigInt(value), true);
  return field;
}

/** NaN if the field is no such number. */
export function toNumber(field: Uint8Array | undefined): number {
  const value = field?.length === 8 ? Number(dataView(field).getBigUint64(0, true)) : NaN;
  return Number.isSafeInteger(value) ? value : NaN;
}

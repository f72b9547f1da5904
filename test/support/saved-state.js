// Saved state, read and written from docs/reference/stored-formats.md alone.
import { gzipSync } from 'node:zlib';

export function number(value) {
  const field = Buffer.alloc(8);
  field.writeBigUInt64LE(BigInt(value));
  return field;
}

export function fieldsOf(saved) {
  const bytes = Buffer.from(saved);
  const fields = [];
  for (let at = 4; at < bytes.length - 4; at += 4 + fields.at(-1).length) {
    fields.push(bytes.subarray(at + 4, at + 4 + bytes.readUInt32LE(at)));
  }
  return fields;
}

/** A gzip file ends in the CRC-32 and the length of its content. */
export const withChecksum = (bytes) => Buffer.concat([bytes, gzipSync(bytes).subarray(-8, -4)]);

export function forge(fields, version = 1) {
  const body = fields.flatMap((field) => [number(field.length).subarray(0, 4), field]);
  return withChecksum(Buffer.concat([Buffer.from('HLS'), Buffer.of(version), ...body]));
}

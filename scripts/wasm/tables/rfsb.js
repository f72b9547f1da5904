import assert from 'node:assert';
import { createCipheriv, createHash } from 'node:crypto';
import { range } from './aes.js';

/** Four blocks of AES-128 under the zero key, reduced modulo x^509 - 1. */
function entry(value) {
  const plain = Buffer.alloc(64);
  for (const quarter of range(4)) plain.set([quarter, value], 16 * quarter);
  const bytes = createCipheriv('aes-128-ecb', Buffer.alloc(16), null).update(plain);
  bytes[0] ^= bytes[63] >> 5;
  bytes[63] &= 0x1f;
  return bytes;
}

export function rfsb() {
  const table = Buffer.concat(range(256).map(entry));
  assert.equal(
    createHash('sha256').update(table).digest('hex'),
    '02de9f230fc25fa7a3d5a3e3001cb3e755f8745277464f9ebdd9a2a91fce8de2',
  );
  const words = range(table.length / 8).map((i) => table.readBigUInt64LE(8 * i));
  return [['ENTRIES', 64, 'c[0] to c[255], from AES under the zero key.', words]];
}

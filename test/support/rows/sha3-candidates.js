import * as nobleBlake from '@noble/hashes/blake1.js';
import fc from 'fast-check';
import { anyLength, bytes, noble, upTo } from '../oracles.js';

const groestl = { usesTables: ['scalar'] };
const withTables = { usesTables: ['simd', 'scalar'] };

const rows = {
  blake32r1: { options: { salt: bytes(16, 16) } },
  blake64r1: { options: { salt: bytes(32, 32) } },
  groestl256r1: groestl,
  groestl512r1: groestl,
  fsb160: withTables,
  rfsb509: withTables, // constantTime is too slow for long messages, and has tests of its own.
};

for (const bits of [224, 256, 384, 512]) {
  const saltLength = bits <= 256 ? 16 : 32;
  rows[`blake${bits}`] = {
    options: { salt: bytes(saltLength, saltLength) },
    oracles: [noble(nobleBlake[`blake${bits}`])],
  };
  rows[`groestl${bits}`] = groestl;
  rows[`arirang${bits}`] = withTables;
  rows[`fsb${bits}`] = withTables;
}

const exponent = fc.oneof(upTo(3), upTo(255));
const tree = fc.record({
  leaf: exponent,
  fanOut: exponent,
  maxHeight: fc.constantFrom(2, 3, 5, 255),
});
for (const bits of [256, 512, 1024]) {
  const text = bytes(0, 200);
  rows[`skein${bits}r1`] = { options: { ...anyLength, key: text } };
  rows[`skein${bits}`] = {
    options: { ...anyLength, key: text, personalization: text, nonce: text, tree },
  };
}

export default rows;

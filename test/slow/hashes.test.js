import { createHash } from 'node:crypto';
import { kt128 as nobleKt128 } from '@noble/hashes/sha3-addons.js';
import { configure, hashStream } from 'hashlanes';
import { describe, expect, test } from 'vitest';
import { hex, pattern } from '../support/bytes.js';
import { EXPORTS } from '../support/hashes.js';
import { BUILDS, useFreshPool } from '../support/setups.js';

useFreshPool();

const CHUNK = pattern(251 * 4096);

function* past4GiB() {
  for (let length = 0; length <= 2 ** 32; length += CHUNK.length) yield CHUNK;
  yield CHUNK.subarray(0, 77);
}

describe.each([
  ['sha256', () => createHash('sha256')],
  ['blake2s', () => createHash('blake2s256')],
  ['blake2b', () => createHash('blake2b512')],
  ['sha3_256', () => createHash('sha3-256')],
  ['kt128', () => nobleKt128.create()],
])('a stream past 2^32 bytes', (name, createOracle) => {
  test(name, async () => {
    const oracle = createOracle();
    for (const chunk of past4GiB()) oracle.update(chunk);
    const expected = hex(oracle.digest());
    for (const { build, simd } of BUILDS) {
      configure({ simd });
      expect(hex(await hashStream(EXPORTS[name], past4GiB())), build).toBe(expected);
    }
  });
});

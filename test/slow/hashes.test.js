import { createHash } from 'node:crypto';
import { kt128 as nobleKt128 } from '@noble/hashes/sha3-addons.js';
import { configure, hashStream } from 'hashlanes';
import { describe, expect, onTestFinished, test } from 'vitest';
import { forceBuild } from '../../dist/node/testing.js';
import { decodeOptions, hex, longPattern } from '../support/bytes.js';
import { EVERY_HASH_IN_EVERY_BUILD, EXPORTS } from '../support/hashes.js';
import { BUILDS, useFreshPool } from '../support/setups.js';
import { describeWithVectors, loadVectors } from '../support/vectors.js';

useFreshPool();

const past4GiB = () => longPattern(2 ** 32 + 100_077);

describeWithVectors('the slow hash vectors', () => {
  const vectors = EVERY_HASH_IN_EVERY_BUILD.flatMap((row) =>
    loadVectors(row.name)
      .filter(({ slow }) => slow)
      .map((vector) => ({ ...row, vector })),
  );
  test.each(vectors)(
    '$name, $build',
    async ({ hash, simd, vector: { input, options, output } }) => {
      configure({ simd });
      expect(hex(await hashStream(hash, longPattern(input.pattern), decodeOptions(options)))).toBe(
        output,
      );
    },
  );

  // Above, an engine with relaxed SIMD runs the build for that.
  test('groestl256, simd', async () => {
    forceBuild('simd');
    onTestFinished(() => forceBuild());
    for (const { input, output } of loadVectors('groestl256').filter(({ slow }) => slow))
      expect(hex(await hashStream(EXPORTS.groestl256, longPattern(input.pattern)))).toBe(output);
  });
});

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

test('options of 2 GiB in all give a digest, and leave the kernel working', () => {
  const { skein512 } = EXPORTS;
  const long = new Uint8Array(2 ** 30);
  const before = hex(skein512('abc'));
  expect(hex(skein512('abc', { key: 'key', personalization: long, nonce: long }))).not.toBe(before);
  expect(hex(skein512('abc'))).toBe(before);
});

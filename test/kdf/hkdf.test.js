import { createHmac, hkdfSync } from 'node:crypto';
import fc from 'fast-check';
import * as hashlanes from 'hashlanes';
import { expect, test } from 'vitest';
import { watchBuffers } from '../support/buffers.js';
import { decode, hex, pattern } from '../support/bytes.js';
import { HMAC_HASHES, NODE_HASHES } from '../support/hmac-hashes.js';
import { watchMemories } from '../support/memories.js';
import { bytes, upTo } from '../support/oracles.js';
import { describeWithVectors, loadVectors } from '../support/vectors.js';

const { hkdf, hkdfExpand, hkdfExtract, hmac, sha256 } = hashlanes;
const { dirtyMemories } = watchMemories();

describeWithVectors('HKDF', () => {
  test('gives every vector', () => {
    for (const { input, options, output } of loadVectors('hkdf')) {
      const { hash, salt, info, outputLength } = options;
      const given = { salt: salt && decode(salt), info: info && decode(info), outputLength };
      expect(hex(hkdf(hashlanes[hash], decode(input), given))).toBe(output);
    }
  });
});

test.each(NODE_HASHES)('agrees with node:crypto, whole and in halves: $name', (row) => {
  const { hash, nodeName } = row;
  const input = bytes(0, 200);
  const agrees = fc.property(
    bytes(1, 200),
    input,
    input,
    upTo(300),
    (key, salt, info, outputLength) => {
      const expected = hex(new Uint8Array(hkdfSync(nodeName, key, salt, info, outputLength)));
      expect(hex(hkdf(hash, key, { salt, info, outputLength }))).toBe(expected);
      const uniform = hkdfExtract(hash, key, { salt });
      expect(hex(uniform)).toBe(createHmac(nodeName, salt).update(key).digest('hex'));
      expect(hex(hkdfExpand(hash, uniform, { info, outputLength }))).toBe(expected);
    },
  );
  const longest = [pattern(1), pattern(0), pattern(0), 255 * hash.outputLength];
  fc.assert(agrees, { seed: 1, numRuns: 15, examples: [longest] });
});

test('by default it gives one block, with no salt and no info', () => {
  for (const { name, hash } of HMAC_HASHES)
    expect(hkdf(hash, 'key'), name).toEqual(hmac(hash, hmac(hash, '', 'key'), Uint8Array.of(1)));
});

test('it leaves nothing but the key, and changes no input', () => {
  const input = pattern(200);
  const dirtyBuffers = watchBuffers();
  hkdf(sha256, input, { salt: input, info: input, outputLength: 100 }).fill(0);
  expect(() => hkdf(sha256, input, { salt: input, info: 1 })).toThrow('info must be');
  expect([dirtyBuffers(), dirtyMemories()]).toEqual([0, 0]);
  expect(input).toEqual(pattern(200));
});

test.each([
  ['hkdf', [sha256, 'key', { outputLength: 8161 }], 'outputLength must be at most 8160'],
  ['hkdf', [sha256, 'key', { outputLength: 0 }], 'outputLength must be at least 1'],
  ['hkdf', [sha256, 'key', 'salt', 'info'], 'options must be an object'],
  ['hkdf', [sha256, undefined], 'key must be'],
  ['hkdf', [hashlanes.xxh64, 'key'], 'xxh64'],
  ['hkdfExtract', [sha256, 'key', { info: 'info' }], 'unknown option info'],
  ['hkdfExpand', [sha256, 'key', { salt: 'salt' }], 'unknown option salt'],
  ['hkdfExpand', [sha256, undefined], 'key must be'],
])('%s refuses bad arguments: case %#', (call, args, why) => {
  expect(() => hashlanes[call](...args)).toThrow(new RegExp(`^${call}: .*${why}`));
});

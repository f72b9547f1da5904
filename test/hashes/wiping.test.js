// After each call, a kernel's memory must be as it was when new.

import fc from 'fast-check';
import { configure, hkdf, hmac, hopmac128, kt128, sha256, sha512 } from 'hashlanes';
import { rfsb509Compress, rfsb509Update, rfsb509VerifyBatch } from 'hashlanes/research';
import { expect, onTestFinished, test, vi } from 'vitest';
import { watchBuffers } from '../support/buffers.js';
import { pattern } from '../support/bytes.js';
import { EVERY_HASH_IN_EVERY_BUILD } from '../support/hashes.js';
import { anyOptions, inputOf } from '../support/inputs.js';
import { watchMemories } from '../support/memories.js';

const { dirtyMemories, holds, withoutWipe } = watchMemories();

test.each(EVERY_HASH_IN_EVERY_BUILD)('$name, $build', (row) => {
  const { hash, simd, plain, isXof } = row;
  configure({ simd });
  for (const given of fc.sample(anyOptions(row), { seed: 1, numRuns: 2 })) {
    for (const length of [0, 100, 66_000]) {
      hash(inputOf(row, pattern(length)), given);
      expect(dirtyMemories(), 'after one call').toBe(0);
      const hasher = hash.create(given).update(pattern(length));
      expect(dirtyMemories(), 'between calls').toBe(0);
      if (isXof) hasher.squeeze(length);
      else hasher.digest();
      expect(dirtyMemories(), 'at the end').toBe(0);
    }
  }
  if (row.isTuple) return;
  hash('text of no more than a window, é'.repeat(9), plain);
  expect(dirtyMemories(), 'after text').toBe(0);
  if (row.isChecksum) return;
  hmac(hash, pattern(300), 'message', plain);
  expect(dirtyMemories(), 'after hmac').toBe(0);
});

test.each([true, false])("RFSB's other operations, SIMD %s", (simd) => {
  configure({ simd });
  const block = pattern(112);
  const output = rfsb509Compress(block, { constantTime: true });
  expect(dirtyMemories(), 'after compressing').toBe(0);
  const wrong = rfsb509Update(output, 0, block, block.toReversed());
  expect(dirtyMemories(), 'after an update').toBe(0);
  rfsb509VerifyBatch(Array(300).fill({ block, output: wrong }));
  expect(dirtyMemories(), 'after a batch').toBe(0);
});

test('without the wipe, the scan finds a key', () => {
  const key = 'a key to look for';
  withoutWipe(() => hopmac128('message', { key }));
  expect([dirtyMemories(), holds(key)]).toEqual([1, true]);
  hopmac128('message', { key });
  expect([dirtyMemories(), holds(key)]).toEqual([0, false]);
});

test('a call that fails with its key already in the kernel wipes that too', () => {
  const refuse = (target, args) => new target(args[0] === 100_000 ? -1 : args[0]);
  vi.stubGlobal('ArrayBuffer', new Proxy(ArrayBuffer, { construct: refuse }));
  onTestFinished(vi.unstubAllGlobals);
  expect(() => hopmac128('message', { key: 'a key', outputLength: 100_000 })).toThrow(
    'the engine refused',
  );
  expect(dirtyMemories()).toBe(0);
});

test('digest wipes the state that a hasher held', () => {
  const dirtyBuffers = watchBuffers();
  const hashers = [kt128.create({ customization: 'secret' }), hmac.create(kt128, 'key')];
  for (const hasher of hashers)
    hasher.update(pattern(100)).update(pattern(5000)).update(pattern(20_000));
  expect(dirtyBuffers()).toBeGreaterThan(0);
  for (const hasher of hashers) hasher.digest();
  expect(dirtyBuffers()).toBe(0);
});

test("squeezing drops HopMAC's key", () => {
  const hasher = hopmac128.create({ key: 'a secret key' });
  expect(Buffer.from(hasher.save()).includes('a secret key')).toBe(true);
  hasher.squeeze(1);
  expect(Buffer.from(hasher.save()).includes('a secret key')).toBe(false);
});

test('hmac, hkdf and gathered text leave nothing in the buffers that they keep', () => {
  hmac(sha512, '', ''); // Another block length, so that the next call makes new blocks.
  const dirtyBuffers = watchBuffers();
  hmac(sha256, 'a key', 'a message');
  hkdf(sha256, pattern(200), { salt: 'a salt', outputLength: 100 });
  const hasher = sha256.create().update('a secret');
  expect(dirtyBuffers()).toBe(1);
  hasher.digest();
  expect([dirtyBuffers(), dirtyMemories()]).toEqual([0, 0]);
});

// What is BLAKE3's own. every-hash.test.js has the rest.
import { blake3 as noble } from '@noble/hashes/blake3.js';
import { blake3, configure } from 'hashlanes';
import { beforeEach, describe, expect, test } from 'vitest';
import { subtreeValue } from '../support/blake3-model.js';
import { hex, pattern } from '../support/bytes.js';
import { fieldsOf, forge, number } from '../support/saved-state.js';
import { BUILDS, thrownBy } from '../support/setups.js';

const [POSITION, CHAIN] = [3, 4];
/** Where in the chaining state the subtrees that wait for a sibling begin. */
const WAITING = 104;
const CHUNK = 1024;
const STRIDE = 16 * CHUNK;
const MESSAGE = pattern(9 * STRIDE + 1);

/** The same hasher, as if it had come to another position. */
function movedTo(position, hasher) {
  const saved = hasher.save();
  return blake3.restore(forge(fieldsOf(saved).with(POSITION, number(position)), saved[3]));
}

test('the model of BLAKE3 gives the known value of chunk 2^32 + 1', () => {
  expect(hex(subtreeValue(pattern(CHUNK), 2 ** 32 + 1))).toBe(
    'd318e5cb77c6d3fcc5b410c8651739812ba1a2da7196a9d78f60008d4891f272',
  );
});

describe.each(BUILDS)('blake3, $build', ({ simd }) => {
  beforeEach(() => configure({ simd }));

  test('builds the tree for every number of chunks in a stride, and of strides', () => {
    const ends = Array.from({ length: 18 }, (_, i) => i * CHUNK + (i % 3) * 64);
    ends.push(...Array.from({ length: 9 }, (_, i) => (i + 1) * STRIDE));
    for (const length of ends.flatMap((end) => [end, end + 1])) {
      const message = MESSAGE.subarray(0, length);
      expect(hex(blake3(message)), `${length} bytes`).toBe(hex(noble(message)));
    }
  });

  test('saves one state however the input was cut', () => {
    const hasher = blake3.create();
    for (let end = STRIDE; end < MESSAGE.length; end += STRIDE) {
      hasher.update(MESSAGE.subarray(end - STRIDE, end));
      expect(hex(hasher.save())).toBe(hex(blake3.create().update(MESSAGE.subarray(0, end)).save()));
    }
  });

  test('takes a context longer than a stride', () => {
    for (const context of [pattern(2 * STRIDE), pattern(3 * STRIDE + 5)])
      expect(blake3(MESSAGE, { context })).toEqual(noble(MESSAGE, { context }));
  });

  test.each([1, 2, 16, 64])('numbers %i chunks from 2^32 on', (chunks) => {
    const message = Buffer.concat(Array(chunks).fill(pattern(CHUNK)));
    const hasher = movedTo(2 ** 32 * CHUNK, blake3.create()).update(message);
    hasher.squeeze(0);
    const rootsRightChild = fieldsOf(hasher.save())[CHAIN].subarray(64, 96);
    expect(hex(rootsRightChild)).toBe(hex(subtreeValue(message, 2 ** 32)));
  });

  test('carries into the high word of the counter within one update', () => {
    const message = MESSAGE.subarray(0, 2 * STRIDE);
    const hasher = movedTo(2 ** 32 * CHUNK - STRIDE, blake3.create()).update(message);
    const lowestSubtree = fieldsOf(hasher.save())[CHAIN].subarray(WAITING, WAITING + 32);
    expect(hex(lowestSubtree)).toBe(hex(subtreeValue(message.subarray(STRIDE), 2 ** 32)));
  });

  test('numbers blocks of output past 2^32, alone and in any lane', () => {
    const hasher = blake3.create().update('abc');
    hasher.squeeze(0);
    const expected = '27db0cdf9952a2ccff10e83701421d48d249234bbab4d3c3b6a2d5626dca8db8';
    for (const before of [0, 5, 64, 128, 192, 256]) {
      const output = movedTo(64 * 2 ** 32 - before, hasher).squeeze(before + 32);
      expect(hex(output.subarray(before))).toBe(expected);
    }
  });

  test('the tallest tree stays inside its state', () => {
    const hasher = movedTo(2 ** 53 - STRIDE, blake3.create()).update(MESSAGE.subarray(0, STRIDE));
    const waiting = fieldsOf(hasher.save())[CHAIN].subarray(WAITING);
    expect([waiting.subarray(0, -32).some(Boolean), waiting.subarray(-32).some(Boolean)]).toEqual([
      false,
      true,
    ]);
  });
});

test.each([
  [{ key: '' }, RangeError, 'key must be exactly 32 bytes long, got 0'],
  [{ key: pattern(33) }, RangeError, 'key must be exactly 32 bytes long, got 33'],
  [{ key: pattern(32), context: '' }, TypeError, 'key and context cannot be used together'],
  [{ context: null }, TypeError, 'context must be a string, an ArrayBuffer or a view of one'],
])('blake3 refuses bad options: case %#', (options, type, message) => {
  for (const call of [() => blake3('', options), () => blake3.create(options)]) {
    expect(thrownBy(call)).toBeInstanceOf(type);
    expect(call).toThrow(message);
  }
});

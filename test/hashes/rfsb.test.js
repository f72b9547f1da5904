import fc from 'fast-check';
import { configure } from 'hashlanes';
import { rfsb509, rfsb509Compress, rfsb509Update, rfsb509VerifyBatch } from 'hashlanes/research';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { decode, hex, pattern } from '../support/bytes.js';
import { answers } from '../support/fixtures.js';
import { BUILDS } from '../support/setups.js';
import { describeWithVectors, loadVectors } from '../support/vectors.js';

const constantTime = { constantTime: true };
const blocks = fc.uint8Array({ minLength: 112, maxLength: 112 });
const flip = (bytes, bit) => bytes.with(bit >> 3, bytes[bit >> 3] ^ (1 << (bit & 7)));

function checkConstantTime(vectors) {
  for (const { input, output } of vectors.filter(({ input }) => !(input.pattern > 10_000))) {
    expect(hex(rfsb509(decode(input), constantTime))).toBe(output);
  }
}

describe.each(BUILDS)('$build', ({ simd }) => {
  beforeEach(() => configure({ simd }));

  test("reproduces eBASH's checksum of every length up to 4,096", () => {
    const message = new Uint8Array(4096);
    for (let length = 0; length < 4096; length++) {
      const digest = rfsb509(message.subarray(0, length));
      for (let j = 0; j < length; j++) message[j] ^= digest[j % 32];
      message[length] = digest[0];
    }
    expect(hex(rfsb509(message))).toBe(
      'deab67dfff6b5422e7d6804dbbb38b7ac89b092fbe445363f469af45580aca63',
    );
  });

  test.each([undefined, constantTime])('compresses the one block of "abc": %o', (options) => {
    const block = new Uint8Array(112);
    block.set(Buffer.from('abc'), 64);
    block[104] = 3;
    // The chaining value under the known digest of "abc".
    expect(hex(rfsb509Compress(block, options))).toBe(
      '1a25ab4aa48afd25057b58b72f92e11a3df325ac9cec20c18e9c2ea152fa6d30' +
        '02f50eca5c5907166f0a000bd0378f5edd138f4c971b1852c9dda5f44a3b8512',
    );
  });

  test('constantTime gives the same bytes, and survives saving', () => {
    checkConstantTime(answers.rfsb509.cases);
    fc.assert(
      fc.property(
        blocks,
        (block) => hex(rfsb509Compress(block, constantTime)) === hex(rfsb509Compress(block)),
      ),
      { seed: 509 },
    );
    const saved = rfsb509.create(constantTime).update(pattern(100)).save();
    expect(saved).not.toEqual(rfsb509.create().update(pattern(100)).save());
    const restored = rfsb509.restore(saved);
    expect(restored.save()).toEqual(saved);
    expect(restored.update(pattern(200).subarray(100)).digest()).toEqual(rfsb509(pattern(200)));
  });

  test('an update gives what recomputing gives, at every position', () => {
    const [before, other] = fc.sample(blocks, { seed: 509, numRuns: 2 });
    for (let position = 0; position <= 112; position++) {
      for (const end of [position, Math.min(position + 1, 112), 112]) {
        const after = before.slice();
        after.set(other.subarray(position, end), position);
        const [oldBytes, newBytes] = [before, after].map((block) => block.subarray(position, end));
        expect(rfsb509Update(rfsb509Compress(before), position, oldBytes, newBytes)).toEqual(
          rfsb509Compress(after),
        );
      }
    }
  });

  describe('a batch', () => {
    const claims = fc
      .sample(blocks, { seed: 509, numRuns: 600 })
      .map((block) => ({ block, output: rfsb509Compress(block) }));
    const falsify = (claim, bit) => ({ ...claim, output: flip(claim.output, bit) });

    test.each([0, 1, 256, 257, 600])('of %d true claims passes', (count) => {
      expect(rfsb509VerifyBatch(claims.slice(0, count).values())).toBe(true);
    });

    test('with one false claim fails, and leaves nothing behind for the next', () => {
      for (const [at, bit] of [
        [0, 0],
        [255, 63],
        [256, 300],
        [300, 508],
        [511, 509],
        [599, 511],
      ]) {
        expect(rfsb509VerifyBatch(claims.with(at, falsify(claims[at], bit))), `bit ${bit}`).toBe(
          false,
        );
      }
      expect(
        rfsb509VerifyBatch(claims.with(9, { ...claims[9], block: flip(claims[9].block, 895) })),
      ).toBe(false);
      expect(rfsb509VerifyBatch(claims)).toBe(true);
    });

    test.each([1, 256, 512])('with two errors that cancel, %d claims apart, fails', (gap) => {
      const forged = claims.with(0, falsify(claims[0], 7)).with(gap, falsify(claims[gap], 7));
      expect(rfsb509VerifyBatch(forged)).toBe(false);

      // They do cancel: with equal masks, the test is a plain XOR of all claims.
      const random = vi
        .spyOn(crypto, 'getRandomValues')
        .mockImplementation((masks) => masks.fill(0xff));
      const passesPlainXor = rfsb509VerifyBatch(forged);
      random.mockRestore();
      expect(passesPlainXor).toBe(true);
    });
  });
});

const [BLOCK, OUTPUT] = [pattern(112), new Uint8Array(64)];
const CLAIM = { block: BLOCK, output: OUTPUT };

test('a batch takes each claim as it is yielded, though the generator reuses its buffers', () => {
  function* claims(count, falseOne) {
    const claim = { block: new Uint8Array(112), output: new Uint8Array(64) };
    for (let i = 0; i < count; i++) {
      claim.block.fill(i);
      claim.output.set(rfsb509Compress(claim.block));
      if (i === falseOne) claim.output[0] ^= 1;
      yield claim;
    }
  }
  for (const count of [2, 255, 256, 257, 512]) {
    expect(rfsb509VerifyBatch(claims(count))).toBe(true);
    expect(rfsb509VerifyBatch(claims(count, 0))).toBe(false);
    expect(rfsb509VerifyBatch(claims(count, count - 1))).toBe(false);
  }
});

test.each(
  [
    [
      () => rfsb509Compress(pattern(111)),
      RangeError,
      'rfsb509Compress: block must be exactly 112 bytes long, got 111',
    ],
    [
      () => rfsb509Compress(BLOCK, { constantTime: 1 }),
      TypeError,
      'constantTime must be a boolean, got number',
    ],
    [
      () => rfsb509Update(pattern(32), 0, 'a', 'b'),
      RangeError,
      'output must be exactly 64 bytes long, got 32',
    ],
    [() => rfsb509Update(flip(OUTPUT, 509), 0, 'a', 'b'), RangeError, 'output must have 509 bits'],
    [
      () => rfsb509Update(OUTPUT, 111, 'ab', 'cd'),
      RangeError,
      'position must be at most 110, got 111',
    ],
    [() => rfsb509Update(OUTPUT, -1, 'a', 'b'), RangeError, 'position must be at least 0, got -1'],
    [
      () => rfsb509Update(OUTPUT, 0, 'a', 'bc'),
      RangeError,
      'newBytes must be exactly 1 bytes long, got 2 or more',
    ],
    [
      () => rfsb509Update(OUTPUT, 0, pattern(113), pattern(113)),
      RangeError,
      'oldBytes must be at most 112 bytes long',
    ],
    [() => rfsb509Update(OUTPUT, 0, 1, 2), TypeError, 'oldBytes must be a string'],
    [
      () => rfsb509VerifyBatch(CLAIM),
      TypeError,
      'claims must be an iterable of { block, output }, got Object',
    ],
    [
      () => rfsb509VerifyBatch([CLAIM, null]),
      TypeError,
      'a claim must be an object, got null (claim 1)',
    ],
    [() => rfsb509VerifyBatch([{ block: BLOCK }]), TypeError, 'output must be a string'],
    [
      () => rfsb509VerifyBatch([CLAIM, { ...CLAIM, block: OUTPUT }]),
      RangeError,
      'block must be exactly 112 bytes long, got 64 (claim 1)',
    ],
  ].map(([call, type, message]) => ({ call, type, message })),
)('refuses with: $message', ({ call, type, message }) => {
  expect(call).toThrow(type);
  expect(call).toThrow(message);
});

describeWithVectors('RFSB conformance', () => {
  test.each(BUILDS)('$build', ({ simd }) => {
    configure({ simd });
    checkConstantTime(loadVectors('rfsb509'));
    const claims = loadVectors('rfsb509-compress').map(({ input, output }) => ({
      block: decode(input),
      output: decode(output),
    }));
    for (const { block, output } of claims) {
      expect([rfsb509Compress(block), rfsb509Compress(block, constantTime)]).toEqual([
        output,
        output,
      ]);
    }
    expect(rfsb509VerifyBatch(claims)).toBe(true);
  });
});

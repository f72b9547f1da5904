// What only the checksums have: `combine`, seeds, and methods that change with the length.
import fc from 'fast-check';
import * as hashWasm from 'hash-wasm';
import { adler32, configure, crc32, crc32c, crc64nvme, hashStream, xxh32, xxh64 } from 'hashlanes';
import { beforeEach, describe, expect, test } from 'vitest';
import { hex, pattern, unhex } from '../support/bytes.js';
import { EXPORTS, HASHES } from '../support/hashes.js';
import { fieldsOf, forge, number } from '../support/saved-state.js';
import { BUILDS, thrownBy } from '../support/setups.js';

const MESSAGE = pattern(140_000);
const POSITION_FIELD = 3;

const CRCS = [
  { name: 'crc32', crc: crc32, generator: 0x1_04c1_1db7n },
  { name: 'crc32c', crc: crc32c, generator: 0x1_1edc_6f41n },
  { name: 'crc64nvme', crc: crc64nvme, generator: 0x1_ad93_d235_94c9_3659n },
];

const XXHASHES = [
  { name: 'xxh32', bits: 32n, createOracle: hashWasm.createXXHash32 },
  { name: 'xxh64', bits: 64n, createOracle: hashWasm.createXXHash64 },
  { name: 'xxh3_64', bits: 64n, createOracle: hashWasm.createXXHash3 },
  { name: 'xxh3_128', bits: 64n, createOracle: hashWasm.createXXHash128 },
].map((row) => ({ ...row, hash: EXPORTS[row.name] }));

const range = (count, step = 1) => Array.from({ length: count }, (_, i) => i * step);

/** The lengths of `message` at which two functions differ. */
const differences = (ours, theirs, message, lengths) =>
  lengths.filter((length) => {
    const part = message.subarray(0, length);
    return hex(ours(part)) !== hex(theirs(part));
  });

/** x^exponent modulo the generator by long division, with its bits in the order of a digest. */
function powerOfX(exponent, generator) {
  const width = generator.toString(2).length - 1;
  let power = 1n;
  for (const bit of exponent.toString(2)) {
    // Squaring puts a zero between every two coefficients.
    power = BigInt(`0b${[...power.toString(2)].join('0')}`) << BigInt(bit);
    for (let shift = BigInt(width); shift >= 0n; shift--)
      if (power >> (BigInt(width) + shift)) power ^= generator << shift;
  }
  const reversed = [...power.toString(2).padStart(width, '0')].reverse().join('');
  return Uint8Array.from(reversed.match(/.{8}/g), (byte) => parseInt(byte, 2));
}

describe.each(BUILDS)('$build', ({ simd }) => {
  beforeEach(() => configure({ simd }));

  describe.each(HASHES.filter((row) => row.isChecksum))('$name', ({ hash, oracles: [oracle] }) => {
    test('is right at every short length, and wherever a longer method may take over', () => {
      const lengths = [...range(330), ...range(80, 256), ...range(36, 64).map((n) => n + 1)];
      expect(differences(hash, oracle.hash, MESSAGE, lengths)).toEqual([]);
    });

    // Bytes of FF make the greatest sums and carries.
    test.each([0x00, 0xff])('is right when every byte is %i', (byte) => {
      const message = new Uint8Array(MESSAGE.length).fill(byte);
      const lengths = [3, 8, 16, 128, 240, 255, 256, 5553, 32_768, 65_791, message.length];
      expect(differences(hash, oracle.hash, message, lengths)).toEqual([]);
    });
  });

  test('adler32 reduces a sum that is exactly the modulus', () => {
    const message = new Uint8Array(512).fill(0xff, 0, 256).fill(240, 256, 257);
    for (const length of [257, 512])
      expect(hex(adler32(message.subarray(0, length)).subarray(2))).toBe('0000');
  });

  describe.each(CRCS)('$name.combine', ({ crc, generator }) => {
    test('gives the CRC of the whole, wherever it is cut', () => {
      const length = fc.oneof(fc.nat(3), fc.nat(70_000));
      const property = fc.property(length, length, (cut, rest) => {
        const whole = MESSAGE.subarray(0, cut + rest);
        const [first, second] = [crc(whole.subarray(0, cut)), crc(whole.subarray(cut))];
        expect(crc.combine(first, second, rest)).toEqual(crc(whole));
      });
      fc.assert(property, { seed: 1, numRuns: 40 });
    });

    test('uses every bit of the length', () => {
      const [one, zero] = [powerOfX(0n, generator), crc('')];
      for (const length of [2 ** 31, 2 ** 32, 2 ** 32 + 5, 3 ** 33, 2 ** 52, 2 ** 53 - 1])
        expect(crc.combine(one, zero, length)).toEqual(powerOfX(8n * BigInt(length), generator));
    });
  });

  test.each(XXHASHES)('$name takes a seed at every length', async (row) => {
    const lengths = [...range(260), 1024, 1025, 1088, 70_000];
    for (const seed of [2n ** row.bits - 1n, BigInt.asUintN(Number(row.bits), 7n ** 30n)]) {
      const oracle = await row.createOracle(Number(seed % 2n ** 32n), Number(seed >> 32n));
      const theirs = (message) => oracle.init().update(message).digest('binary');
      const ours = (message) => row.hash(message, { seed });
      expect(differences(ours, theirs, MESSAGE, lengths)).toEqual([]);
    }
  });

  describe('past 2^32 bytes', () => {
    /** The digest of a hasher that believes it has had `skipped` more bytes than it has. */
    function digestAfterSkip(hash, skipped) {
      const fields = fieldsOf(hash.create().update(MESSAGE.subarray(0, 2053)).save());
      const position = Number(fields[POSITION_FIELD].readBigUInt64LE());
      const later = forge(fields.with(POSITION_FIELD, number(position + skipped)));
      return hash.restore(later).digest('hex');
    }

    test('xxh32 does not take 2^32 + 5 bytes for 5', () => {
      expect(digestAfterSkip(xxh32, 2 ** 32 - 2048)).toBe(digestAfterSkip(xxh32, 2 ** 33 - 2048));
      expect(digestAfterSkip(xxh32, 2 ** 32 - 2048)).not.toBe(digestAfterSkip(xxh32, -2048));
    });

    test.each(XXHASHES.slice(1))('$name hashes in the whole length', ({ hash }) => {
      expect(digestAfterSkip(hash, 2 ** 32)).not.toBe(digestAfterSkip(hash, 0));
    });
  });
});

describe("combine's arguments", () => {
  const [first, second] = [crc32('12345'), crc32('6789')];

  test('may be any buffers or views, which stay as they are', () => {
    const padded = Uint8Array.of(9, ...second, 9);
    const { combine } = crc32;
    expect(combine(first.buffer, new DataView(padded.buffer, 1, 4), 4)).toEqual(unhex('cbf43926'));
    expect([first, padded.subarray(1, 5)]).toEqual([crc32('12345'), second]);
  });

  test.each([
    [[hex(first), second, 4], TypeError, 'first must be a digest as bytes, got text; decode it'],
    [[first, 'abcd', 4], TypeError, 'second must be a digest as bytes, got text; decode it'],
    [[0xcbf43926, second, 4], TypeError, 'first must be a digest as bytes, got number'],
    [[first, [1, 2, 3, 4], 4], TypeError, 'second must be a digest as bytes, got Array'],
    [[crc64nvme(''), second, 4], RangeError, 'first must be exactly 4 bytes long, got 8'],
    [[first, second.subarray(1), 4], RangeError, 'second must be exactly 4 bytes long, got 3'],
    [[first, second], TypeError, 'secondLength must be a number, got undefined'],
    [[first, second, 4n], TypeError, 'secondLength must be a number, got bigint'],
    [[first, second, -1], RangeError, 'secondLength must be at least 0, got -1'],
    [[first, second, 1.5], RangeError, 'secondLength must be a whole number, got 1.5'],
    [[first, second, NaN], RangeError, 'secondLength must be a whole number, got NaN'],
    [[first, second, 2 ** 53], RangeError, 'secondLength must be at most 9007199254740991'],
    [[first, second, 4, 'hex'], TypeError, 'got one argument too many'],
  ])('are checked: case %#', (args, type, message) => {
    const error = thrownBy(() => crc32.combine(...args));
    expect(error).toBeInstanceOf(type);
    expect(error.message).toContain(`crc32.combine: ${message}`);
  });
});

describe('a seed', () => {
  test.each(XXHASHES)('of $name may be a number, and is 0 by default', async ({ hash, bits }) => {
    const seed = Math.min(2 ** Number(bits) - 1, Number.MAX_SAFE_INTEGER);
    const expected = hash('abc', { seed: BigInt(seed) });
    expect(hash('abc', { seed })).toEqual(expected);
    expect(await hashStream(hash, ['a', 'bc'], { seed })).toEqual(expected);
    for (const zero of [0, 0n, undefined]) expect(hash('abc', { seed: zero })).toEqual(hash('abc'));
  });

  test.each([
    [xxh32, 2 ** 32, RangeError, 'from 0 to 2^32 - 1, got 4294967296'],
    [xxh32, 2n ** 32n, RangeError, 'from 0 to 2^32 - 1, got 4294967296'],
    [xxh32, -1, RangeError, 'from 0 to 2^32 - 1, got -1'],
    [xxh64, -1n, RangeError, 'from 0 to 2^64 - 1, got -1'],
    [xxh64, 2n ** 64n, RangeError, 'from 0 to 2^64 - 1, got 18446744073709551616'],
    [xxh64, 2 ** 53, RangeError, 'a bigint from 2^53 on'],
    [xxh64, 0.5, RangeError, 'a whole number, got 0.5'],
    [xxh64, NaN, RangeError, 'a whole number, got NaN'],
    [xxh64, Infinity, RangeError, 'a whole number, got Infinity'],
    [xxh64, '1', TypeError, 'a number or a bigint, got string'],
    [xxh64, null, TypeError, 'a number or a bigint, got null'],
    [xxh64, new Uint8Array(8), TypeError, 'a number or a bigint, got Uint8Array'],
  ])('is never cut to fit: case %#', (hash, seed, type, rule) => {
    const error = thrownBy(() => hash('abc', { seed }));
    expect(error).toBeInstanceOf(type);
    expect(error.message).toContain(`${hash.name}: seed must be ${rule}`);
  });
});

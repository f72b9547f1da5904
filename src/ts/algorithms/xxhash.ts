import xxh3_64Kernel from '#hash-kernel/xxh3_64';
import xxh3_128Kernel from '#hash-kernel/xxh3_128';
import xxh32Kernel from '#hash-kernel/xxh32';
import xxh64Kernel from '#hash-kernel/xxh64';
import { wrongType } from '../common/errors.js';
import type { HashKernel } from '../hash-driver/facts.js';
import { defineHash } from '../hashers/define-hash.js';
import type { Hash, NoOptions } from '../hashers/types.js';

/** Options of the xxHash family. */
export interface XxhashOptions extends NoOptions {
  /**
   * A whole number from 0 to 2^32 - 1 for `xxh32`, and to 2^64 - 1 for the others. From 2^53 on it
   * must be a bigint. Default: 0. It is no key: a secret seed stops no attacker either.
   */
  seed?: number | bigint | undefined;
}

function readSeed(call: string, seed: unknown, bits: number): bigint {
  if (typeof seed !== 'number' && typeof seed !== 'bigint')
    throw wrongType(call, 'seed', 'a number or a bigint', seed);
  const refusal = (rule: string) => new RangeError(`${call}: seed must be ${rule}, got ${seed}`);
  if (typeof seed === 'number' && !Number.isInteger(seed)) throw refusal('a whole number');
  const value = BigInt(seed);
  if (BigInt.asUintN(bits, value) !== value) throw refusal(`from 0 to 2^${bits} - 1`);
  if (typeof seed === 'number' && !Number.isSafeInteger(seed))
    throw refusal('a bigint from 2^53 on, where numbers lose digits');
  return value;
}

/** A number option has only 32 bits, so the kernels take the seed as 8 bytes, little-endian. */
function seedToBytes(seed: bigint): Uint8Array {
  const bytes = new Uint8Array(8);
  const [low, high] = [Number(BigInt.asUintN(32, seed)), Number(seed >> 32n)];
  for (let i = 0; i < 4; i++) {
    bytes[i] = low >>> (8 * i);
    bytes[i + 4] = high >>> (8 * i);
  }
  return bytes;
}

function seeded(seedBits: number) {
  return {
    isChecksum: true,
    options: [{ name: 'seed' }],
    convertOptions: (call: string, { seed }: { seed?: unknown }) =>
      seed === undefined ? {} : { seed: seedToBytes(readSeed(call, seed, seedBits)) },
  };
}

/** XXH32 and XXH64, whose seed, digest and four accumulators are each a word of `size` bytes. */
function classic(name: string, size: number, kernel: HashKernel): Hash<XxhashOptions> {
  return defineHash({
    ...seeded(8 * size),
    name,
    kernel,
    outputLength: size,
    blockLength: 4 * size,
    stateLength: 4 * size,
    stride: 256,
  });
}

function xxh3(name: string, outputLength: number, kernel: HashKernel): Hash<XxhashOptions> {
  return defineHash({
    ...seeded(64),
    name,
    kernel,
    outputLength,
    blockLength: 64,
    stateLength: 72,
    stride: 1024,
    holdBack: 64,
  });
}

/** XXH32, as in LZ4 frames: 4 bytes, big-endian. A checksum finds accidents, and stops no attacker. */
export const xxh32 = /* @__PURE__ */ classic('xxh32', 4, xxh32Kernel);

/** XXH64, as in Zstandard: 8 bytes, big-endian. A checksum finds accidents, and stops no attacker. */
export const xxh64 = /* @__PURE__ */ classic('xxh64', 8, xxh64Kernel);

/**
 * XXH3 with 8 bytes of output, big-endian. Its digests are not those of `xxh64`. A checksum finds
 * accidents, and stops no attacker.
 */
export const xxh3_64 = /* @__PURE__ */ xxh3('xxh3_64', 8, xxh3_64Kernel);

/**
 * XXH3 with 16 bytes of output, big-endian, also called XXH128. A checksum finds accidents, and
 * stops no attacker.
 */
export const xxh3_128 = /* @__PURE__ */ xxh3('xxh3_128', 16, xxh3_128Kernel);

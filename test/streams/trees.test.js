// BLAKE3 and ParallelHash on the pool's workers. stream.test.js tests the spreading itself.
import { configure, hashStream } from 'hashlanes';
import { expect, test } from 'vitest';
import { pattern } from '../support/bytes.js';
import { EXPORTS } from '../support/hashes.js';
import { probes } from '../support/probes.js';
import { BUILDS, useFreshPool } from '../support/setups.js';

useFreshPool();

const MiB = 2 ** 20;
const LARGE = pattern(16 * MiB + 1);

const CASES = [
  ['blake3', 16 * MiB, {}, true],
  ['blake3', 16 * MiB + 1, { key: pattern(32), outputLength: 100 }, true],
  ['parallelhash128', 12 * MiB + 1, { blockSize: 4096 }, true],
  ['parallelhashxof256', 12 * MiB + 1, { blockSize: 65_536, customization: 'app' }, true],
  ['parallelhash256', 12 * MiB + 1, { blockSize: 4096 }, false],
  ['parallelhashxof128', 12 * MiB + 1, { blockSize: 10_000 }, false],
].map(([name, length, options, isSpread]) => ({ name, length, options, isSpread }));

test.each(CASES.map((one, i) => ({ ...one, ...BUILDS[i % 2] })))(
  '$name, $build, on workers: $isSpread',
  async ({ name, length, options, isSpread, simd }) => {
    const { createWorker, workers } = probes();
    configure({ simd, createWorker });
    const [hash, bytes] = [EXPORTS[name], LARGE.subarray(0, length)];
    expect(await hashStream(hash, bytes, options)).toEqual(hash(bytes, options));
    expect(workers.length > 0).toBe(isSpread);
  },
);

import { createCipheriv } from 'node:crypto';
import { configure, scrypt, scryptSync } from 'hashlanes';
import { afterEach, describe, expect, test } from 'vitest';
import { aes256Keystream, buildsInUse, forceBuild } from '../../dist/node/testing.js';
import { KERNELS } from '../../scripts/wasm/kernels.js';
import { hex, pattern, runArgon2Vector } from '../support/bytes.js';
import { deriveHere, deriveOnPool, KDF_ANSWERS, KDF_KERNELS, kernelOf } from '../support/kdf.js';
import { enter, MODES, useFreshPool } from '../support/setups.js';
import { describeWithVectors, loadVectors } from '../support/vectors.js';

useFreshPool();
afterEach(() => forceBuild());

const BUILDS = ['simd', 'scalar'];
const WAYS = BUILDS.flatMap((build) =>
  [...MODES, { mode: 'sync' }].map((mode) => ({ build, ...mode })),
);

async function take({ build, ...setup }) {
  if (setup.mode !== 'sync') await enter(setup);
  forceBuild(build);
}

/** The others take a tenth of a second or more, and run in one mode only. */
const isQuick = ({ N, r, p }, password = []) => !(N * r * p > 2 ** 16 || password.length > 1000);

test.each(WAYS)('known answers: $build, $mode', async (way) => {
  await take(way);
  const kernels = KDF_KERNELS.map(({ kernel }) => kernel).filter((kernel) =>
    KERNELS[kernel].builds.includes(way.build),
  );
  for (const answer of KDF_ANSWERS) {
    const { costs, password, output } = answer;
    if (!kernels.includes(kernelOf(answer))) continue;
    if (way.mode !== 'threads' && !isQuick(costs, password)) continue;
    const derive = way.mode === 'sync' ? deriveHere : deriveOnPool;
    expect(await derive(answer), `${JSON.stringify(costs)}, ${password.length}`).toBe(output);
  }
  // A build that failed its own check would have been replaced, and the answers still be right.
  expect(buildsInUse()).toEqual(kernels.map((kernel) => `${kernel}.${way.build}`));
});

describeWithVectors('scrypt conformance', () => {
  const ways = WAYS.filter(({ build }) => KERNELS.scrypt.builds.includes(build));
  test.each(ways)('$build, $mode', async (way) => {
    await take(way);
    for (const vector of loadVectors('scrypt')) {
      if (vector.slow || (way.mode !== 'threads' && !isQuick(vector.options))) continue;
      const output = await runArgon2Vector(way.mode === 'sync' ? scryptSync : scrypt, vector);
      expect(output, JSON.stringify(vector.options)).toBe(vector.output);
    }
  });
});

test('jobs of mixed kinds on shared workers give no wrong byte', async () => {
  configure({ threads: 2 });
  const quick = KDF_ANSWERS.filter(({ costs, password }) => isQuick(costs, password));
  const mixed = quick.map((_, i) => quick[(i * 101) % quick.length]);
  expect(await Promise.all(mixed.map((one) => deriveOnPool(one)))).toEqual(
    mixed.map(({ output }) => output),
  );
});

test('bcrypt takes no notice of a password beyond 72 bytes, however long it is', () => {
  const answer = KDF_ANSWERS.find(
    ({ scheme, password }) => scheme === 'bcrypt' && password.length === 72,
  );
  const password = Buffer.concat([answer.password, pattern(20_000)]);
  expect(deriveHere({ ...answer, password })).toBe(answer.output);
});

describe('aes256Keystream', () => {
  test.each([0, 1, 16, 17, 64, 4099])('gives %i bytes as node:crypto does', (length) => {
    const key = pattern(length + 32).subarray(length);
    const theirs = createCipheriv('aes-256-ctr', key, Buffer.alloc(16));
    expect(hex(aes256Keystream(key, length))).toBe(hex(theirs.update(Buffer.alloc(length))));
  });

  test('refuses a key of another length', () => {
    expect(() => aes256Keystream(pattern(16), 16)).toThrow('exactly 32 bytes long, got 16');
  });
});

// Node for arm64, under emulation. That shows V8's code for ARM, but not ARM's weak memory ordering.
import { expect, test } from 'vitest';
import { armNode } from '../../scripts/programs.js';
import { argon2Vectors, expectBuilds, hashVectors, here, keyVectors, runCheck } from './support.js';

test('arm64 gives the vectors, and shares a job among threads', async () => {
  const vectors = [...hashVectors(100_000), ...argon2Vectors(4096), ...keyVectors(4096)];
  const { builds, ...result } = await runCheck(armNode(), here('node-entry.js'), 'vectors', {
    vectors,
  });
  expect(result).toMatchObject({ wrong: [], mode: 'threads', simd: true });
  expect(result.reason).toBeUndefined();
  expectBuilds(builds, ['arm64', 'relaxed', 'simd', 'scalar']);
});

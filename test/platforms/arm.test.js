// Node for arm64, under emulation. That shows V8's code for ARM, but not ARM's weak memory ordering.
import { expect, test } from 'vitest';
import { armNode } from '../../scripts/programs.js';
import {
  argon2Vectors,
  expectBuilds,
  hashVectors,
  here,
  keyVectors,
  runCheck,
  SCALAR_BLAKE,
} from './support.js';

test.concurrent('arm64 gives the vectors, and shares a job among threads', async () => {
  const vectors = [...hashVectors(100_000), ...argon2Vectors(4096), ...keyVectors(4096)];
  const { builds, ...result } = await runCheck(armNode(), here('node-entry.js'), 'vectors', {
    vectors,
  });
  expect(result).toMatchObject({ wrong: [], mode: 'threads', simd: true });
  expect(result.reason).toBeUndefined();
  expectBuilds(builds, ['arm64', 'relaxed', 'simd', 'scalar'], SCALAR_BLAKE);
});

// Only a matrix of 4 GiB makes the library choose this kernel, so its build is forced. Each
// call reserves a new memory, which is slow under qemu, so a sample of the vectors must do.
test.concurrent("arm64 gives Argon2's vectors in a 64-bit memory", async () => {
  const force = 'argon2-memory64.simd';
  const vectors = argon2Vectors(1024).filter((_, i, all) => i % Math.ceil(all.length / 6) === 0);
  const settings = { force, suffix: 'Sync', logins: false, vectors };
  const { wrong, builds } = await runCheck(armNode(), here('node-entry.js'), 'vectors', settings);
  expect({ wrong, builds }).toEqual({ wrong: [], builds: [force] });
});

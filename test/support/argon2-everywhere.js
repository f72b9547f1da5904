import * as hashlanes from 'hashlanes';
import { expect, test } from 'vitest';
import { runArgon2Vector } from './bytes.js';
import { BUILDS, EVERY_BUILD_AND_MODE, enter } from './setups.js';

/** Tests of Argon2's vectors in every build and mode. */
export function testEverywhere(vectors) {
  async function check(suffix) {
    for (const vector of vectors) {
      const output = await runArgon2Vector(hashlanes[vector.variant + suffix], vector);
      expect(output, `${vector.variant} ${JSON.stringify(vector.options)}`).toBe(vector.output);
    }
  }

  test.each(EVERY_BUILD_AND_MODE)(`${vectors.length} cases: $build, $mode`, async (setup) => {
    await enter(setup);
    await check('');
  });

  test.each(BUILDS)(`${vectors.length} cases: $build, sync`, async ({ simd }) => {
    hashlanes.configure({ simd });
    await check('Sync');
  });
}

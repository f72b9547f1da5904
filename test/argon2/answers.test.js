import * as hashlanes from 'hashlanes';
import { describe, expect, test } from 'vitest';
import answers from '../fixtures/argon2-answers.json';
import { runArgon2Vector } from '../support/bytes.js';
import { BUILDS, EVERY_BUILD_AND_MODE, enter, useFreshPool, VARIANTS } from '../support/setups.js';
import { describeWithVectors, loadVectors } from '../support/vectors.js';

useFreshPool();

function testEverywhere(vectors) {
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

describe('known answers', () => testEverywhere(answers));

describeWithVectors('Argon2 conformance', () =>
  testEverywhere(
    VARIANTS.flatMap((variant) =>
      loadVectors(variant)
        .filter(({ slow }) => !slow)
        .map((vector) => ({ ...vector, variant })),
    ),
  ),
);

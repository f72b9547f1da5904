import * as hashlanes from 'hashlanes';
import { describe, expect, test } from 'vitest';
import { runArgon2Vector } from '../support/bytes.js';
import {
  EVERY_BUILD_AND_MODE,
  enter,
  HAS_MEMORY64,
  useFreshPool,
  VARIANTS,
} from '../support/setups.js';
import { describeIf, describeWithVectors, loadVectors } from '../support/vectors.js';

useFreshPool();

describeWithVectors('the slow Argon2 vectors', () => {
  const vectors = VARIANTS.flatMap((variant) =>
    loadVectors(variant)
      .filter(({ slow }) => slow)
      .map((vector) => ({ ...vector, ...vector.options, variant })),
  );
  const fits = ({ memoryKiB }) => memoryKiB < 2 ** 22;
  const title = '$variant v=$version m=$memoryKiB t=$passes p=$parallelism';

  function check(setup, cases) {
    test.each(cases)(title, async (vector) => {
      await enter(setup);
      expect(await runArgon2Vector(hashlanes[vector.variant], vector)).toBe(vector.output);
    });
  }

  describe.each(EVERY_BUILD_AND_MODE)('$build, $mode', (setup) => {
    check(setup, vectors.filter(fits));
  });

  describeIf(HAS_MEMORY64, 'this Node has no 64-bit memory', 'Argon2 from 4 GiB on', () => {
    describe.each(EVERY_BUILD_AND_MODE)('$build, $mode', (setup) => {
      check(
        setup,
        vectors.filter((vector) => !fits(vector)),
      );
    });
  });
});

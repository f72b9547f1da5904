import * as hashlanes from 'hashlanes';
import { describe, expect, test } from 'vitest';
import { runArgon2Vector } from '../support/bytes.js';
import { EVERY_BUILD_AND_MODE, enter, useFreshPool, VARIANTS } from '../support/setups.js';
import { describeWithVectors, loadVectors } from '../support/vectors.js';

useFreshPool();

describeWithVectors('the slow Argon2 vectors', () => {
  const vectors = VARIANTS.flatMap((variant) =>
    loadVectors(variant)
      .filter(({ slow }) => slow)
      .map((vector) => ({ ...vector, ...vector.options, variant })),
  );
  const fits = ({ memoryKiB }) => memoryKiB < 2 ** 22;
  const title = '$variant v=$version m=$memoryKiB t=$passes p=$parallelism';

  describe.each(EVERY_BUILD_AND_MODE)('$build, $mode', (setup) => {
    test.each(vectors.filter(fits))(title, async (vector) => {
      await enter(setup);
      expect(await runArgon2Vector(hashlanes[vector.variant], vector)).toBe(vector.output);
    });
  });

  test.each(vectors.filter((vector) => !fits(vector)))(`${title} is refused`, async (vector) => {
    await expect(runArgon2Vector(hashlanes[vector.variant], vector)).rejects.toMatchObject({
      code: 'OUT_OF_MEMORY',
    });
  });
});

import { testEverywhere } from '../support/argon2-everywhere.js';
import { useFreshPool, VARIANTS } from '../support/setups.js';
import { describeWithVectors, loadVectors } from '../support/vectors.js';

useFreshPool();

describeWithVectors('Argon2 conformance', () =>
  testEverywhere(
    VARIANTS.flatMap((variant) =>
      loadVectors(variant)
        .filter(({ slow }) => !slow)
        .map((vector) => ({ ...vector, variant })),
    ),
  ),
);

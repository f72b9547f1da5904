// The vector file of PHC strings, whose rows have real costs, in every build and mode.
import { verifyPassword } from 'hashlanes';
import { expect, test } from 'vitest';
import { decode } from '../support/bytes.js';
import { EVERY_BUILD_AND_MODE, enter, useFreshPool } from '../support/setups.js';
import { describeWithVectors, loadVectors } from '../support/vectors.js';

useFreshPool();

describeWithVectors('stored-hash conformance', () => {
  const OUTCOMES = {
    match: true,
    mismatch: false,
    malformed: 'MALFORMED_HASH',
    'too-costly': 'COST_LIMIT',
  };
  const vectors = loadVectors('phc-strings');

  test.each(EVERY_BUILD_AND_MODE)(`${vectors.length} cases: $build, $mode`, async (setup) => {
    await enter(setup);
    for (const { encoded, password, secret, note, expect: expected } of vectors) {
      const pending = verifyPassword(
        encoded,
        decode(password),
        secret && { secret: decode(secret) },
      );
      // The file allows a plain mismatch for a cut hash, and we name the cause.
      const outcome = note?.startsWith('cut to') ? 'MALFORMED_HASH' : OUTCOMES[expected];
      expect(await pending.catch((error) => error.code ?? error), note).toBe(outcome);
    }
  });
});

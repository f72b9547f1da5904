// Many of these rows have their producer's default costs, which is too slow for `npm test`.
import { createPasswords, verifyPassword } from 'hashlanes';
import { expect, test } from 'vitest';
import { loadOlderVectors, verdictOf } from '../support/older-vectors.js';
import { TINY } from '../support/setups.js';
import { describeWithVectors } from '../support/vectors.js';

describeWithVectors('older stored hashes', () => {
  test.concurrent.each(loadOlderVectors())('%#: $producer, $note: $expect', async (vector) => {
    const { stored, password, formats } = vector;
    expect(await verdictOf(verifyPassword(stored, password, { formats }))).toBe(vector.expect);

    const { wrap, verify } = createPasswords({ costs: TINY, formats });
    const onceWrapped = wrap(stored).then((wrapped) => verify(wrapped, password));
    expect(await verdictOf(onceWrapped), 'wrapped').toBe(vector.expect);
  });
});

// Many of these vectors have real costs, which are too slow for `npm test`.
import * as hashlanes from 'hashlanes';
import { expect, test } from 'vitest';
import { decode, hex } from '../support/bytes.js';
import { loadOlderVectors, verdictOf } from '../support/older-vectors.js';
import { QUICK } from '../support/setups.js';
import { describeWithVectors, loadVectors } from '../support/vectors.js';

const { createPasswords, pbkdf2, verifyPassword } = hashlanes;

describeWithVectors('older stored hashes', () => {
  test.concurrent.each(loadOlderVectors())('%#: $producer, $note: $expect', async (vector) => {
    const { stored, password, formats } = vector;
    expect(await verdictOf(verifyPassword(stored, password, { formats }))).toBe(vector.expect);

    const { wrap, verify } = createPasswords({ ...QUICK, formats });
    const onceWrapped = wrap(stored).then((wrapped) => verify(wrapped, password));
    const hasNoPassword = /^($|!|\*$)/.test(stored);
    expect(await verdictOf(onceWrapped), 'wrapped').toBe(
      hasNoPassword ? 'mismatch' : vector.expect,
    );
  });
});

describeWithVectors('PBKDF2 with many iterations', () => {
  const costly = loadVectors('pbkdf2').filter(({ options }) => options.iterations > 5000);
  test.concurrent.each(costly)('$options.hash, $options.iterations', async (vector) => {
    const { hash, salt, ...costs } = vector.options;
    const key = await pbkdf2(hashlanes[hash], decode(vector.input), decode(salt), costs);
    expect(hex(key)).toBe(vector.output);
  });
});

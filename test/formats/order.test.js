// Home-made rows whose digest comes before the salt.
import { createHash, pbkdf2Sync, scryptSync } from 'node:crypto';
import { createPasswords, md5, sha256 } from 'hashlanes';
import { digestFormat, pbkdf2HexFormat, scryptHexFormat } from 'hashlanes/formats';
import { describe, expect, test } from 'vitest';
import { QUICK } from '../support/setups.js';

const SALT = '00112233445566778899aabbccddeeff';
const SCRYPT = { N: 4, r: 1, p: 1 };
const md5Of = (text) => createHash('md5').update(text).digest('hex');
const policyOf = (format) => createPasswords({ ...QUICK, formats: [format] });

async function expectOnlyRight({ verify, wrap }, stored) {
  for (const row of [stored, await wrap(stored)])
    expect([await verify(row, 'right'), await verify(row, 'wrong')]).toEqual([true, false]);
}

describe.each([
  [
    'digestFormat',
    md5Of(`right${SALT}`),
    (more) => digestFormat({ hash: md5, salt: 'after', ...more }),
  ],
  [
    'pbkdf2HexFormat',
    pbkdf2Sync('right', SALT, 2, 16, 'sha256').toString('hex'),
    (more) => pbkdf2HexFormat({ hash: sha256, iterations: 2, ...more }),
  ],
  [
    'scryptHexFormat',
    scryptSync('right', SALT, 16, SCRYPT).toString('hex'),
    (more) => scryptHexFormat({ ...SCRYPT, ...more }),
  ],
])('%s', (_, digest, formatWith) => {
  const [saltFirst, hashFirst] = [`${SALT}:${digest}`, `${digest}:${SALT}`];

  test('without an order, verifies the salt first and wraps neither', async () => {
    const { verify, wrap } = policyOf(formatWith());
    expect(await verify(saltFirst, 'right')).toBe(true);
    for (const stored of [saltFirst, hashFirst])
      await expect(wrap(stored)).rejects.toMatchObject({
        code: 'MALFORMED_HASH',
        message: expect.stringContaining("order: 'salt:hash' or 'hash:salt'"),
      });
  });

  test.each([
    ['salt:hash', saltFirst],
    ['hash:salt', hashFirst],
  ])('with the order %s, keeps the salt and hides the digest', async (order, stored) => {
    const passwords = policyOf(formatWith({ order }));
    await expectOnlyRight(passwords, stored);
    const blank = atob((await passwords.wrap(stored)).split('$')[3]);
    expect(blank).toBe(stored.replace(digest, '0'.repeat(32)));
  });
});

test("Joomla's salt may be empty", () =>
  expectOnlyRight(
    policyOf(digestFormat({ hash: md5, salt: 'after', order: 'hash:salt' })),
    `${md5Of('right')}:`,
  ));

test('a salt that cannot be the digest needs no order', async () => {
  for (const salt of [SALT.repeat(2), SALT.slice(2), SALT.replace('a', 'z')])
    await expectOnlyRight(
      policyOf(digestFormat({ hash: md5, salt: 'after' })),
      `${salt}:${md5Of(`right${salt}`)}`,
    );
});

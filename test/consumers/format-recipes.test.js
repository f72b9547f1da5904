// The recipes of docs/reference/formats.md, as they stand there. Bun writes its own rows. The others'
// are built by those programs' steps, with node:crypto, libsodium and the native bcrypt.
import { createHash } from 'node:crypto';
import nativeBcrypt from 'bcrypt';
import { createPasswords } from 'hashlanes';
import sodium from 'libsodium-wrappers-sumo';
import { describe, expect, test } from 'vitest';
import { runtime } from '../../scripts/programs.js';
import { recipesOf, run } from './support.js';

const { names, recipe } = recipesOf('docs/reference/formats.md');
const PASSWORDS = [
  'pässword 密',
  'x'.repeat(72),
  ...[73, 74, 75, 76, 200].map((n) => 'long'.padEnd(n, 'g')),
];
const hexOf = (hash, text) => createHash(hash).update(text).digest('hex');

/** The password opens the row, the wrapped row and what each is upgraded to. Another does not. */
async function expectLogins(formats, row, password) {
  const costs = { memoryKiB: 8, passes: 1, parallelism: 1 };
  const passwords = createPasswords({ costs, formats, minimumFailureMs: 0 });
  const rows = [row, await passwords.wrap(row)];
  for (const stored of [...rows])
    await passwords.verify(stored, password, { onUpgrade: (hash) => rows.push(hash) });
  expect(rows.length).toBeGreaterThan(2);
  for (const stored of rows) {
    expect(await passwords.verify(stored, password)).toBe(true);
    expect(await passwords.verify(stored, `!${password.slice(1)}`)).toBe(false);
  }
}

test('no recipe is without a test', () => {
  expect(names).toEqual(['changed-passwords', 'magento']);
});

describe.each(PASSWORDS)('password %#', (password) => {
  test('Meteor', async () => {
    const { meteor } = await recipe('changed-passwords');
    await expectLogins([meteor], nativeBcrypt.hashSync(hexOf('sha256', password), 4), password);
  });

  test('Bun.password', async () => {
    const options = { algorithm: 'bcrypt', cost: 4 };
    const { bun } = await recipe('changed-passwords');
    const script = `console.log(Bun.password.hashSync(...${JSON.stringify([password, options])}))`;
    await expectLogins([bun], (await run(runtime('Bun'), ['-e', script])).trim(), password);
  });

  test('Devise', async () => {
    const { devise } = await recipe('changed-passwords');
    const pepper = hexOf('sha512', 'pepper');
    const row = nativeBcrypt.hashSync(password + pepper, 4).replace('$2b$', '$2a$');
    await expectLogins([devise(pepper)], row, password);
  });

  test.each([':k3JpQ9xTzV0aLm7RbN2cYw8eHs5UdF1g', `:${hexOf('md5', 'a salt in hex')}`, ':', ''])(
    'Joomla, with %j after the digest',
    async (rest) => {
      const { joomla } = await recipe('changed-passwords');
      await expectLogins(joomla, hexOf('md5', password + rest.slice(1)) + rest, password);
    },
  );
});

describe('Magento', () => {
  const [password] = PASSWORDS;

  test.each([
    ['0', 'qX'],
    ['1', 'k3JpQ9xTzV0aLm7RbN2cYw8eHs5UdF1g'],
    ['2', '8qnyO4H1OYIfGCUb'],
    ['0:1:2', 'qX'],
    ['1:3_32_2_67108864', 'k3JpQ9xTzV0aLm7RbN2cYw8eHs5UdF1g'],
  ])('versions %s', async (versions, salt) => {
    await sodium.ready;
    const argon2Salt = Buffer.alloc(16, salt);
    let hash = password;
    for (const version of versions.split(':'))
      hash =
        version < '2'
          ? hexOf(['md5', 'sha256'][version], salt + hash)
          : sodium.crypto_pwhash(
              32,
              hash,
              argon2Salt,
              2,
              2 ** 26,
              sodium.crypto_pwhash_ALG_ARGON2ID13,
              'hex',
            );
    await expectLogins(
      [(await recipe('magento')).magento],
      `${hash}:${salt}:${versions}`,
      password,
    );
  });

  test('bcrypt, with a version after it', async () => {
    const row = `${nativeBcrypt.hashSync(password, 4).replace('$2b$', '$2y$')}:0`;
    await expectLogins([(await recipe('magento')).magento], row, password);
  });
});

// A right password on another keyboard, and against a hash that its column cut off.
import { scryptSync } from 'node:crypto';
import argon2 from 'argon2';
import { configure, createPasswords, hashPassword, verifyPassword } from 'hashlanes';
import compat from 'hashlanes/compat/argon2';
import { scryptHexFormat } from 'hashlanes/formats';
import { describe, expect, test } from 'vitest';
import { QUICK, rejectionOf, TINY } from '../support/setups.js';

let jobs = 0;
configure({ threads: 0, onJob: () => jobs++ });

/** The verdict, and how many hashes it took. */
async function counted(login) {
  jobs = 0;
  return [await login(), jobs];
}

const ARGON2_TINY = { memoryCost: 8, timeCost: 1, parallelism: 1 };
const passwords = createPasswords({ ...QUICK });
const [COMPOSED, DECOMPOSED] = ['caf\u00e9', 'cafe\u0301'];

describe('Unicode', () => {
  test.each([
    [COMPOSED, DECOMPOSED],
    [DECOMPOSED, COMPOSED],
    ['é'.repeat(128), 'e\u0301'.repeat(128)],
  ])('case %#: text matches in its other forms, and bytes do not', async (hashed, typed) => {
    const stored = await argon2.hash(hashed, ARGON2_TINY);
    for (const verify of [verifyPassword, passwords.verify]) {
      expect(await verify(stored, typed)).toBe(true);
      expect(await verify(stored, Buffer.from(typed))).toBe(false);
      expect(await verify(stored, `${typed}.`)).toBe(false);
    }
    expect(await compat.verify(stored, typed)).toBe(false);
  });

  test('all canonical forms match each other, whichever was hashed', async () => {
    const forms = [
      'Vi\u1ec7t',
      'Vi\u00ea\u0323t',
      'Vi\u1eb9\u0302t',
      'Vie\u0323\u0302t',
      'Vie\u0302\u0323t',
    ];
    for (const hashed of forms)
      for (const stored of [await hashPassword(hashed, TINY), await passwords.hash(hashed)]) {
        expect(await argon2.verify(stored, forms[0])).toBe(true);
        for (const typed of forms)
          for (const verify of [verifyPassword, passwords.verify])
            expect(await verify(stored, typed)).toBe(true);
      }
  });

  test('a stored hash of half-composed text matches it, and a policy then stores NFC', async () => {
    const typed = 'Vi\u00ea\u0323t';
    let stored = await argon2.hash(typed, ARGON2_TINY);
    expect(await verifyPassword(stored, typed)).toBe(true);
    await passwords.verify(stored, typed, { onUpgrade: (hash) => (stored = hash) });
    expect(await argon2.verify(stored, 'Vi\u1ec7t')).toBe(true);
  });

  test('bytes, text of more than 256 characters and the adapter are exact', async () => {
    const ofLength = (length) => `${'🔑'.repeat(length - 2)}e\u0301`;
    const isExact = async (password, hash = (one) => hashPassword(one, TINY)) =>
      argon2.verify(await hash(password), password);
    expect(await isExact(ofLength(256))).toBe(false);
    expect(await isExact(ofLength(257))).toBe(true);
    expect(await isExact(Buffer.from(DECOMPOSED))).toBe(true);
    expect(await isExact(DECOMPOSED, (one) => compat.hash(one, ARGON2_TINY))).toBe(true);
  });

  test('only a policy tries NFKC', async () => {
    const stored = await argon2.hash('m2', ARGON2_TINY);
    expect(await verifyPassword(stored, 'm²')).toBe(false);
    expect(await passwords.verify(stored, 'm²')).toBe(true);
  });

  test('an upgrade keeps the form that was stored', async () => {
    const stored = await argon2.hash('m2', { ...ARGON2_TINY, timeCost: 2 });
    let upgraded;
    await passwords.verify(stored, 'm²', { onUpgrade: (hash) => (upgraded = hash) });
    expect(await argon2.verify(upgraded, 'm2')).toBe(true);
  });

  test('a row of Lucia 1, which hashed NFKC, takes the text as it is typed', async () => {
    const costs = { N: 16_384, r: 8, p: 1 };
    const stored = `somesalt:${scryptSync('m2', 'somesalt', 64, costs).toString('hex')}`;
    const { verify } = createPasswords({ ...QUICK, formats: [scryptHexFormat(costs)] });
    expect(await verify(stored, 'm²')).toBe(true);
  });

  test('only forms that differ cost a hash', async () => {
    const stored = await hashPassword(COMPOSED, TINY);
    expect(await counted(() => verifyPassword(stored, 'ASCII'))).toEqual([false, 1]);
    expect(await counted(() => verifyPassword(stored, '密码'))).toEqual([false, 1]);
    expect(await counted(() => verifyPassword(stored, COMPOSED))).toEqual([true, 1]);
    expect(await counted(() => verifyPassword(stored, 'thé'))).toEqual([false, 2]);
  });

  test('a flood of combining marks, or text that grows past the limit, is tried as typed', async () => {
    const stored = await hashPassword('', TINY);
    for (const typed of [`a${'\u0301\u0316'.repeat(250_000)}`, '\ufdfa'.repeat(300_000)])
      expect(await counted(() => verifyPassword(stored, typed))).toEqual([false, 1]);
  });
});

describe('a hash that was cut off', () => {
  const cutOff = { code: 'MALFORMED_HASH', message: expect.stringContaining('cut off') };

  test('says so to the right password, at every length', async () => {
    const lengthsThatParse = new Set();
    // With these salts, each length that can be well-formed is so at least once.
    for (let salt = 0; salt < 40; salt++) {
      const stored = await argon2.hash('right', { ...ARGON2_TINY, salt: Buffer.alloc(16, salt) });
      for (let length = '$argon2id$'.length; length < stored.length; length++) {
        const cut = stored.slice(0, length);
        if (length === stored.lastIndexOf('$')) continue; // That is a whole string of key parameters.
        expect(await rejectionOf(verifyPassword(cut, 'right')), cut).toMatchObject(cutOff);
        expect(await rejectionOf(passwords.verify(cut, 'right')), cut).toMatchObject(cutOff);
        if ((await verifyPassword(cut, 'wrong').catch(() => {})) === false)
          lengthsThatParse.add(cut.split('$')[5].length);
      }
    }
    expect([...lengthsThatParse]).toEqual(expect.arrayContaining([8, 22, 32, 40, 42]));
  });

  test('says so for one of 64 bytes too', async () => {
    const stored = await argon2.hash('right', { ...ARGON2_TINY, hashLength: 64 });
    const cut = stored.slice(0, stored.lastIndexOf('$') + 1 + 60);
    expect(await rejectionOf(verifyPassword(cut, 'right'))).toMatchObject(cutOff);
  });

  test.each([32, 64])('is not looked for in a hash of %i bytes', async (hashLength) => {
    const stored = await argon2.hash('right', { ...ARGON2_TINY, hashLength });
    expect(await counted(() => verifyPassword(stored, 'wrong'))).toEqual([false, 1]);
  });

  test('costs a failure one hash more, however many forms it tries', async () => {
    const stored = await argon2.hash('right', { ...ARGON2_TINY, hashLength: 16 });
    expect(await counted(() => verifyPassword(stored, 'wrong'))).toEqual([false, 2]);
    expect(await counted(() => verifyPassword(stored, 'Vi\u00ea\u0323t'))).toEqual([false, 4]);
  });

  test('is not mistaken for a whole one of an unusual length', async () => {
    const stored = await argon2.hash('right', { ...ARGON2_TINY, hashLength: 24 });
    expect(await counted(() => verifyPassword(stored, 'right'))).toEqual([true, 1]);
  });
});

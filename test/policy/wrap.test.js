import argon2 from 'argon2';
import { configure, createPasswords, verifyPassword } from 'hashlanes';
import { commonFormats, springPbkdf2Format } from 'hashlanes/formats';
import { expect, test, vi } from 'vitest';
import fixture from '../fixtures/wrapped-v1.json';
import { CHEAP_ROWS, EVERY_FORMAT, PASSWORD, rowOf, SPRING } from '../support/older-rows.js';
import { QUICK, rejectionOf } from '../support/setups.js';

configure({ threads: 0 });

const policy = (options) =>
  createPasswords({ ...QUICK, formats: EVERY_FORMAT, peppers: [fixture.pepper], ...options });
const { inspect, verify, wrap, hash } = policy();

/** What comes before the Argon2 string. */
const headOf = (wrapped) => wrapped.slice(0, wrapped.indexOf('$argon2id$'));
const BCRYPT = fixture.rows[0].stored;

test.each(fixture.rows)('version 1 stays as it is: $format', async ({ format, stored }) => {
  expect([await verify(stored, PASSWORD), await verify(stored, 'wrong')]).toEqual([true, false]);
  const row = CHEAP_ROWS.find((one) => one.format === format);
  expect(headOf(await policy({ formats: row.formats }).wrap(row.stored))).toBe(headOf(stored));
});

test.each(CHEAP_ROWS)('$format is wrapped, and upgraded at login', async (row) => {
  const passwords = policy({ formats: row.formats });
  const wrapped = await passwords.wrap(row.stored);
  expect(passwords.inspect(wrapped)).toEqual({
    scheme: row.scheme,
    format: 'wrapped',
    isCurrent: false,
  });
  expect(await passwords.verify(wrapped, 'wrong')).toBe(false);
  const onUpgrade = vi.fn();
  expect(await passwords.verify(wrapped, PASSWORD, { onUpgrade })).toBe(true);
  const [[upgraded]] = onUpgrade.mock.calls;
  expect(inspect(upgraded)).toEqual({ scheme: 'argon2id', format: 'phc', isCurrent: true });
  expect(await verify(upgraded, PASSWORD)).toBe(true);
});

test('the old digest is the password of the Argon2 string, and opens no account', async () => {
  const stored = rowOf('django-pbkdf2');
  const digest = Buffer.from(stored.split('$').at(-1), 'base64');
  const wrapped = await wrap(stored);
  const secret = Buffer.from(fixture.pepper.secret);
  expect(await argon2.verify(wrapped.slice(headOf(wrapped).length), digest, { secret })).toBe(true);
  for (const stolen of [digest, stored]) expect(await verify(wrapped, stolen)).toBe(false);
});

test('Argon2 and wrapped rows come back as they are', async () => {
  for (const stored of [`${await hash(PASSWORD)} `, BCRYPT]) {
    expect(await wrap(stored)).toBe(stored);
    expect(await wrap(Buffer.from(stored))).toBe(stored);
  }
});

test('progress runs once from 0 to 1 over both hashes', async () => {
  const fractions = [];
  await verify(BCRYPT, PASSWORD, { onProgress: (fraction) => fractions.push(fraction) });
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.indexOf(1)).toBe(fractions.length - 1);
});

test.each([
  ['its format', { formats: [] }, 'MALFORMED_HASH', 'pass pbkdf2Formats'],
  ['its pepper', { peppers: [] }, 'UNKNOWN_PEPPER', 'no pepper has'],
  ["the older scheme's limit", { limits: { maxPbkdf2Work: 19 } }, 'COST_LIMIT', 'maxPbkdf2Work'],
  ["Argon2's limit", { limits: { maxPasses: 1 } }, 'COST_LIMIT', 'maxPasses'],
])('a wrapped row needs %s', async (_, options, code, why) => {
  const error = await rejectionOf(policy(options).verify(fixture.rows[1].stored, PASSWORD));
  expect(error).toMatchObject({ code, message: expect.stringContaining(why) });
});

test('a damaged wrapped row says what is wrong', async () => {
  const around = (inner) =>
    `$hashlanes-wrapped$v=1$${btoa(inner)}${BCRYPT.slice(headOf(BCRYPT).length)}`;
  for (const [stored, why] of [
    [BCRYPT.replace('v=1$', 'v=2$'), 'a version that this release does not know'],
    [headOf(BCRYPT), 'it ends before its Argon2 hash'],
    [around(''), 'its older row is shorter'],
    [around('!'), 'no password'],
    [around(BCRYPT), 'it is wrapped'],
  ]) {
    const error = await rejectionOf(verify(stored, PASSWORD));
    expect(error).toMatchObject({ code: 'MALFORMED_HASH', message: expect.stringContaining(why) });
  }
  await expect(verifyPassword(BCRYPT, PASSWORD)).rejects.toThrow('only createPasswords reads');
});

test('wrap refuses a row that it could not verify afterwards', async () => {
  const spring = springPbkdf2Format({ ...SPRING, encoding: 'hex' });
  const disagreeing = policy({ formats: [commonFormats, spring] });
  await expect(disagreeing.wrap(rowOf('spring-pbkdf2'))).rejects.toThrow(
    'enable only the right one',
  );
  const long = rowOf('django-pbkdf2').replace('$20$', `$20$${'s'.repeat(3500)}`);
  await expect(wrap(long)).rejects.toThrow('wrapped, it would be longer than 4096');
});

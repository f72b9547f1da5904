import { createHash } from 'node:crypto';
import { createPasswords, verifyPassword } from 'hashlanes';
import { expect, test } from 'vitest';
import { QUICK } from '../support/setups.js';

const digestOf = (password) => createHash('sha256').update(password).digest();
const STORED = `own$${digestOf('right').toString('hex')}`;

function ownFormat(change = () => {}) {
  return {
    name: 'own',
    read(row) {
      if (!row.startsWith('own$')) return undefined;
      const digest = Buffer.from(row.slice(4), 'hex');
      const blank = `own$${'00'.repeat(digest.length)}`;
      return { scheme: 'sha256', digest, blank, compute: digestOf, ...change(digest) };
    },
  };
}

const policyOf = (...formats) => createPasswords({ ...QUICK, formats });

test("a format of the caller's own is verified and wrapped", async () => {
  const { verify, wrap } = policyOf(ownFormat());
  for (const stored of [STORED, await wrap(STORED)])
    expect([await verify(stored, 'right'), await verify(stored, 'wrong')]).toEqual([true, false]);
});

test('its short digest is refused', () =>
  expect(policyOf(ownFormat()).verify('own$', '')).rejects.toThrow('shorter than 16 bytes'));

const asBuffer = (bytes) => Uint8Array.from(bytes).buffer;

test.each([
  (digest) => ({ digest: asBuffer(digest), compute: (bytes) => asBuffer(digestOf(bytes)) }),
  (digest) => ({ digest: asBuffer(digest) }),
  () => ({ compute: (bytes) => asBuffer(digestOf(bytes)) }),
  () => ({ compute: (bytes) => digestOf(bytes).toString('hex') }),
  () => ({ compute() {} }),
])('a digest that is no Uint8Array is an error, and not a verdict: case %#', async (change) => {
  await expect(verifyPassword(STORED, 'wrong', { formats: [ownFormat(change)] })).rejects.toThrow(
    "a format's digest must be a Uint8Array",
  );
});

test('a format that wipes the password does not spoil the upgrade', async () => {
  function compute(password) {
    const digest = digestOf(password);
    password.fill(0);
    return digest;
  }
  const { verify } = policyOf(ownFormat(() => ({ compute })));
  let upgraded;
  const onUpgrade = (hash) => {
    upgraded = hash;
  };
  expect(await verify(STORED, 'right', { onUpgrade })).toBe(true);
  expect(await verify(upgraded, 'right')).toBe(true);
});

test("the format's copy of the password and its result are wiped", async () => {
  const seen = [];
  function compute(password) {
    seen.push(password, digestOf(password));
    return seen[1];
  }
  expect(await policyOf(ownFormat(() => ({ compute }))).verify(STORED, 'right')).toBe(true);
  expect(seen.map((bytes) => bytes.some(Boolean))).toEqual([false, false]);
});

test.each([
  [undefined, 'gives no blank'],
  [STORED, 'does not read its blank as a row with zeros'],
  ['another row', 'does not read its blank as a row with zeros'],
])('with the blank %s, wrap refuses', (blank, why) =>
  expect(policyOf(ownFormat(() => ({ blank }))).wrap(STORED)).rejects.toThrow(why),
);

test.each([['bcrypt'], [ownFormat], [undefined]])('%o is no format', (format) => {
  expect(() => policyOf(format)).toThrow('each of formats must be a format');
});

// Whatever matched an older row, the user's real password logs in after the upgrade.
import { createHash, createHmac, scryptSync } from 'node:crypto';
import bcrypt from 'bcrypt';
import fc from 'fast-check';
import { configure, createPasswords, hashPassword, needsRehash, verifyPassword } from 'hashlanes';
import { betterAuthFormat, commonFormats } from 'hashlanes/formats';
import { describe, expect, test, vi } from 'vitest';
import { EVERY_FORMAT, OLDER_ROWS, PASSWORD, rowOf } from '../support/older-rows.js';
import { QUICK, TINY } from '../support/setups.js';

configure({ threads: 0 });

function rethrow(error) {
  process.nextTick(() => {
    throw error;
  });
}

const policy = (options) =>
  createPasswords({ ...QUICK, formats: EVERY_FORMAT, onUpgradeError: rethrow, ...options });

/** What is stored after a login with this attempt, or undefined if the login failed. */
async function rowAfter({ verify }, stored, attempt) {
  let row = stored;
  return (await verify(stored, attempt, { onUpgrade: (hash) => (row = hash) })) ? row : undefined;
}

const addSlashes = (text) => text.replace(/['"\\]/g, '\\$&');
const wordPressRow = (hashed) =>
  `$wp${bcrypt.hashSync(createHmac('sha384', 'wp-sha384').update(hashed).digest('base64'), 4)}`;

const LONG = '密'.repeat(24);

describe('over every format', () => {
  /** The formats, changed so that their row has the digest of another password. */
  async function formatsHolding({ stored, formats, format }, hashed) {
    const refuse = (why) => expect.fail(why);
    const record = formats.flatMap(
      (one) => (one.name === format && one.read(stored, refuse)) || [],
    )[0];
    const digest = await record.compute(Buffer.from(hashed), {}, 'test');
    return [
      {
        name: format,
        read: (row) => ({
          ...record,
          ...(row === stored ? { digest } : { digest: digest.map(() => 0) }),
        }),
      },
    ];
  }

  const piece = fc.constantFrom('pw', 'é', 'e\u0301', '²', '2', 'ﬁ', "'", '\\', 'a b', LONG);
  const password = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(''));
  const SLIPS = [
    (text) => `${text}typo`,
    (text) => `${text.slice(0, -1)}x`,
    (text) => ` ${text}\n`,
    (text) => `${text}\0`,
    (text) => `${text}\0${text}`,
    (text) => text.replaceAll('2', '²'),
    (text) => text.replaceAll('\\', ''),
    addSlashes,
    ...['NFC', 'NFD', 'NFKC', 'NFKD'].map((form) => (text) => text.normalize(form)),
  ];

  test.each(OLDER_ROWS)('$format, from $producer', async (row) => {
    let upgrades = 0;
    const survives = fc.asyncProperty(password, fc.boolean(), async (real, isFromForm) => {
      const isSlashed = isFromForm && /^\$(wp|P)\$/.test(row.stored);
      const formats = await formatsHolding(row, isSlashed ? addSlashes(real) : real);
      const passwords = policy({ formats });
      const slips = row.isCheap ? SLIPS : [SLIPS[3], SLIPS[5]];
      for (const attempt of new Set([real, ...slips.map((slip) => slip(real))])) {
        const upgraded = await rowAfter(passwords, row.stored, attempt);
        if (attempt === real) expect(upgraded).toBeDefined();
        if (!upgraded) continue;
        upgrades++;
        expect(upgraded).not.toBe(row.stored);
        expect(await passwords.verify(upgraded, real), JSON.stringify(attempt)).toBe(true);
        expect(await passwords.verify(upgraded, attempt)).toBe(true);
      }
    });
    const examples = row.isCheap
      ? [
          [`${LONG}right`, false],
          ["it's 2", true],
          ['a\\', false],
        ]
      : [['2', false]];
    await fc.assert(survives, { seed: 1, examples, numRuns: row.isCheap ? 6 : 1 });
    expect(upgrades).toBeGreaterThan(examples.length);
  });
});

describe('an attempt in doubt', () => {
  const passwords = policy();

  test.each([
    ['a typo after 72 bytes', bcrypt.hashSync(`${LONG}right`, 4), `${LONG}right`, `${LONG}typo`],
    ['exactly 72 bytes', bcrypt.hashSync(`${LONG}right`, 4), `${LONG}right`, LONG],
    [
      'a high byte in $2x$',
      '$2x$05$/OK.fbVrR/bpIqNJ5ianF.o./n25XVfn6oAPaUvHe.Csk4zRfsYPi',
      Buffer.from('\xff\xa3345', 'latin1'),
      Buffer.from('1\xa3345', 'latin1'),
    ],
    ['a space for WordPress', rowOf('wordpress'), PASSWORD, `${PASSWORD} `],
    ['a space for phpass', rowOf('phpass'), PASSWORD, ` ${PASSWORD}`],
    ['a quote from a web form', wordPressRow("it\\'s"), "it's", "it\\'s"],
    ['a backslash from a script', wordPressRow("it\\'s"), "it\\'s", "it's"],
    ['a wide letter for better-auth', rowOf('better-auth'), PASSWORD, PASSWORD.replace('p', 'ｐ')],
  ])('wraps the row: %s', async (_, stored, real, attempt) => {
    const upgraded = await rowAfter(passwords, stored, attempt);
    expect(passwords.inspect(upgraded).format).toBe('wrapped');
    expect(await passwords.verify(upgraded, real)).toBe(true);
    expect(await rowAfter(passwords, upgraded, attempt)).toBe(upgraded);
  });

  test('takes a wrapped row along to the newest pepper and costs', async () => {
    const [old, newest] = ['old', 'new'].map((id) => ({ id, secret: `the ${id} pepper` }));
    const stored = await policy({ peppers: [old] }).wrap(bcrypt.hashSync(`${LONG}right`, 4));
    const costs = { ...TINY, passes: 2 };
    const upgraded = await rowAfter(
      policy({ costs, peppers: [newest, old] }),
      stored,
      `${LONG}typo`,
    );
    expect(upgraded).toMatch(/^\$hashlanes-wrapped.*t=2/);
    expect(await policy({ peppers: [newest] }).verify(upgraded, `${LONG}right`)).toBe(true);
  });
});

test("a better-auth row's real password survives a login with another keyboard's bytes", async () => {
  const [real, other] = ['NFD', 'NFC'].map((form) => Buffer.from('café'.normalize(form)));
  const salt = 'ab'.repeat(16);
  const key = scryptSync(other, salt, 64, { N: 16_384, r: 16, p: 1, maxmem: 2 ** 26 });
  const passwords = policy();
  const upgraded = await rowAfter(passwords, `${salt}:${key.toString('hex')}`, other);
  expect(upgraded).toMatch(/^\$hashlanes-wrapped/);
  expect(await passwords.verify(upgraded, real)).toBe(true);
});

test("a better-auth row's long password survives a login with a shorter form", async () => {
  const [real, other] = ['NFD', 'NFC'].map((form) => 'é'.repeat(200).normalize(form));
  const key = scryptSync(other, 'salt', 64, { N: 16_384, r: 16, p: 1, maxmem: 2 ** 26 });
  const passwords = policy({ formats: [betterAuthFormat()] });
  const upgraded = await rowAfter(passwords, `salt:${key.toString('hex')}`, other);
  expect(await passwords.verify(upgraded, real)).toBe(true);
});

describe('the plain calls', () => {
  const DEARER = { ...TINY, passes: 2 };

  test('cannot lock anybody out by a rehash of what matched, whatever wrote the hash', async () => {
    const piece = fc.constantFrom(
      'x',
      '2',
      '²',
      'ﬁ',
      '\u1ec7',
      '\u00ea\u0323',
      '\u212b',
      '한',
      'é'.repeat(130),
    );
    const text = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(''));
    const formsOf = (one) => [one, ...['NFC', 'NFD', 'NFKC'].map((form) => one.normalize(form))];
    const survives = fc.asyncProperty(
      text,
      fc.nat(3),
      fc.boolean(),
      async (base, form, isExact) => {
        const real = formsOf(base)[form];
        const stored = await hashPassword(isExact ? Buffer.from(real) : real, TINY);
        expect(await verifyPassword(stored, real)).toBe(true);
        for (const attempt of formsOf(base)) {
          const matches = await verifyPassword(stored, attempt);
          expect(needsRehash(stored, DEARER)).toBe(true);
          if (matches)
            expect(await verifyPassword(await hashPassword(attempt, DEARER), real)).toBe(true);
        }
      },
    );
    const examples = [
      ['x²', 3, false],
      ['é'.repeat(200), 2, false],
    ];
    await fc.assert(survives, { seed: 1, examples, numRuns: 200 });
  });

  test("send other systems' hashes to a policy, which knows when a match is in doubt", async () => {
    const [stored, options] = [bcrypt.hashSync(`${LONG}right`, 4), { formats: commonFormats }];
    expect(await verifyPassword(stored, `${LONG}typo`, options)).toBe(true);
    for (const call of [async () => needsRehash(stored, options), () => hashPassword('', options)])
      await expect(call()).rejects.toMatchObject({
        name: 'TypeError',
        message: expect.stringContaining('createPasswords and its onUpgrade'),
      });
  });
});

test('a plain attempt replaces the row with an ordinary hash', async () => {
  const passwords = policy();
  for (const [stored, real] of [
    [bcrypt.hashSync('x'.repeat(71), 4), 'x'.repeat(71)],
    [wordPressRow("it's"), "it's"],
  ])
    expect(passwords.inspect(await rowAfter(passwords, stored, real)).isCurrent).toBe(true);
});

describe("a format of the caller's own", () => {
  const digestOf = (bytes) =>
    createHash('sha256')
      .update(`${Buffer.from(bytes)}`.toLowerCase())
      .digest();
  const stored = digestOf('Real').toString('hex');
  const formatWith = (more) => ({
    name: 'any-case',
    read: (row) => ({
      scheme: 'sha256',
      digest: Buffer.from(row, 'hex'),
      compute: digestOf,
      ...more,
    }),
  });

  test('can say that an attempt is in doubt', async () => {
    const passwords = policy({
      formats: [formatWith({ blank: '00'.repeat(32), isInDoubt: () => true })],
    });
    expect(await passwords.verify(await rowAfter(passwords, stored, 'REAL'), 'Real')).toBe(true);
  });

  test('keeps its row, and says why, if it cannot be wrapped', async () => {
    const onUpgradeError = vi.fn();
    const passwords = policy({ formats: [formatWith({ isInDoubt: () => true })], onUpgradeError });
    expect(await rowAfter(passwords, stored, 'REAL')).toBe(stored);
    expect(onUpgradeError.mock.calls[0][0].message).toContain('gives no blank');
  });
});

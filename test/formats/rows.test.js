import { createHash } from 'node:crypto';
import {
  createPasswords,
  md5,
  runtimeInfo,
  sha256,
  sha384,
  verifyPassword,
  xxh64,
} from 'hashlanes';
import * as groups from 'hashlanes/formats';
import { describe, expect, test } from 'vitest';
import {
  CHEAP_ROWS,
  EVERY_FORMAT,
  FIREBASE,
  OLDER_ROWS,
  PASSWORD,
  rowOf,
  SPRING,
} from '../support/older-rows.js';
import { verdictOf } from '../support/older-vectors.js';
import { QUICK, rejectionOf, thrownBy } from '../support/setups.js';

const check = (stored, { password = PASSWORD, ...options } = {}) =>
  verifyPassword(stored, password, { formats: EVERY_FORMAT, ...options });

/** What a format makes of a row, without hashing. */
function fieldsOf(stored, formats) {
  const seen = [];
  const watched = formats.map(({ name, read }) => ({
    name,
    read(row, refuse) {
      const record = read(row, refuse);
      if (record) seen.push({ name, digest: record.digest, costs: record.costs });
      return record;
    },
  }));
  createPasswords({ formats: watched }).inspect(stored);
  return seen;
}

test('every format has a row', () => {
  const names = (list) => [...new Set(list)].sort();
  expect(names(OLDER_ROWS.map(({ format }) => format))).toEqual(
    names(EVERY_FORMAT.map(({ name }) => name)),
  );
});

test.each(OLDER_ROWS)('$format, from $producer, takes its password alone', async (row) => {
  const { stored, formats, format, scheme, isCheap } = row;
  expect(await check(stored, { formats })).toBe(true);
  if (isCheap) expect(await check(stored, { formats, password: `${PASSWORD}.` })).toBe(false);
  expect(createPasswords({ formats }).inspect(stored)).toEqual({
    scheme,
    format,
    isCurrent: false,
  });
});

test('a row that does not say what wrote it is tried by each format that reads it', async () => {
  const formats = [32, 16, 64].map((N) => groups.scryptHexFormat({ N, r: 2, p: 1 }));
  const fractions = [];
  const onProgress = (fraction) => fractions.push(fraction);
  expect(await check(rowOf('scrypt-hex'), { formats, onProgress })).toBe(true);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.indexOf(1)).toBe(fractions.length - 1);
});

test('the password is changed first where the producer changes it, and nowhere else', async () => {
  const [padded, password] = [` \t${PASSWORD}\r\n\0`, Buffer.from(PASSWORD.normalize('NFD'))];
  expect(await check(rowOf('wordpress'), { password: padded })).toBe(true);
  expect(await check(rowOf('wordpress'), { password: ' ' })).toBe(false);
  expect(await check(rowOf('md5-crypt'), { password: padded })).toBe(false);
  expect(await check(rowOf('phpass'), { password: padded })).toBe(true);
  expect(await check(rowOf('phpass').replace('$P$', '$H$'), { password: padded })).toBe(false);
  expect(await check(rowOf('better-auth'), { password })).toBe(true);
  expect(await check(rowOf('django-scrypt'), { password })).toBe(false);
});

test('a row that lucia-auth 1.8.0 wrote keeps the capitals of its salt', async () => {
  const stored =
    's2:Jz6YgbMvP6UnckxK:c372ab5b12e02c28e51afd08f7c19834f6e7eac3affd7158699c3ad3702acdf4252e5f26e51d3068e3eee6276114692f8f38b0cf1b56b9d58f5bddf88ff963ed';
  expect(await check(stored, { password: 'hunter2' })).toBe(true);
});

describe('what databases and exports add', () => {
  test.each(OLDER_ROWS)('around $format changes nothing', ({ stored, formats }) => {
    const clean = fieldsOf(stored, formats);
    for (const row of [stored.padEnd(400), `\ufeff${stored}\r\n`, `\t${stored}\0\0`]) {
      expect(fieldsOf(row, formats)).toEqual(clean);
      expect(fieldsOf(Buffer.from(row), formats)).toEqual(clean);
    }
  });

  const upper = (text) => text.toUpperCase();
  const inLines = (row) => row.replace(/[^:]{76}/, '$&\r\n');
  test.each([
    ['werkzeug-pbkdf2', 'upper-case hex', (row) => row.replace(/\w+$/, upper)],
    ['scrypt-hex', 'upper-case hex', (row) => row.replace(/\w+$/, upper)],
    ['spring-pbkdf2', 'upper case', upper],
    ['lucia-legacy', 'upper case', upper],
    ['spring-scrypt', 'an upper-case prefix', (row) => row.replace('scrypt', upper)],
    ['sha512-crypt', 'a lower-case prefix', (row) => row.replace('CRYPT', 'crypt')],
    ['bcrypt', "Spring's prefix", (row) => `{bcrypt}${row}`],
    ['django-pbkdf2', 'no padding', (row) => row.replace(/=+$/, '')],
    ['aspnet-identity', 'no padding', (row) => row.replace(/=+$/, '')],
    ['phc-scrypt', 'padding', (row) => `${row}=`],
    ['firebase', 'the URL-safe alphabet', (row) => row.replaceAll('+', '-').replace(/=/g, '')],
    ['firebase', 'base64 in lines', inLines],
    ['aspnet-identity', 'base64 in lines', (row) => row.replace(/.{64}/, '$&\n')],
    ['ldap-digest', 'a lower-case prefix', (row) => row.replace('SSHA', 'ssha')],
    ['django-digest', 'upper-case hex', (row) => row.replace(/\w+$/, upper)],
    ['keycloak', 'indented JSON', (row) => JSON.stringify(JSON.parse(row), null, 2)],
  ])('%s with %s still matches', async (format, _, change) => {
    const { stored, formats } = OLDER_ROWS.find((row) => row.format === format);
    expect(change(stored)).not.toBe(stored);
    expect(await check(change(stored), { formats })).toBe(true);
    const { wrap, verify } = createPasswords({ ...QUICK, formats });
    expect(await verify(await wrap(change(stored)), PASSWORD)).toBe(true);
  });

  test.each(['bcrypt', 'apr1', 'django-pbkdf2', 'werkzeug-scrypt'])(
    '%s in upper case has lost its salt, which is no wrong password',
    async (format) => {
      const formats = groups.commonFormats;
      expect(await verdictOf(check(upper(rowOf(format)), { formats }))).toBe('malformed');
    },
  );
});

describe('a row that was cut off', () => {
  /** These forms allow any length of digest, so what is left of it counts if it has 16 bytes. */
  const hasAnyLength = ({ format, stored }) =>
    /^(phc-scrypt|spring-scrypt|scrypt-hex|pbkdf2-hex)$/.test(format) ||
    stored.startsWith('{SS') || // There it is the salt that has any length.
    (format === 'spring-pbkdf2' && !stored.startsWith('{')) ||
    stored.startsWith('AQAAAA');

  test.each(OLDER_ROWS)('is refused: $format', (row) => {
    const { stored, formats } = row;
    for (let length = 0; length < stored.replace(/=+$/, '').length; length++) {
      let readings;
      try {
        readings = fieldsOf(stored.slice(0, length), formats);
      } catch (error) {
        expect(error.code, `at ${length}`).toBe('MALFORMED_HASH');
        continue;
      }
      if (readings.length === 0) continue; // What is left means "no password".
      expect(hasAnyLength(row), `at ${length}`).toBe(true);
      for (const { digest } of readings) expect(digest.length).toBeGreaterThanOrEqual(16);
    }
  });
});

test.each(['', ' ', '*', '!', '!!', '*LK*', '{CRYPT}*', '{CRYPT}!'])(
  '%j means no password, and matches none',
  async (stored) => {
    for (const password of ['', stored])
      expect(await verdictOf(check(stored, { password }))).toBe('malformed');
  },
);

test('a locked row matches in no format', async () => {
  for (const { stored } of OLDER_ROWS) {
    const withFixedSalts = EVERY_FORMAT.filter(({ hasFreeSalt }) => !hasFreeSalt);
    await expect(check(`!${stored}`, { formats: withFixedSalts })).rejects.toThrow(
      'marks an account with no password',
    );
    expect(await verdictOf(check(`!${stored}`))).toMatch(/^(mismatch|malformed)$/);
  }
});

test('a locked row that a format with free salts does not read has no password', async () => {
  const formats = [
    groups.betterAuthFormat(),
    groups.digestFormat({ hash: sha256, salt: 'before' }),
  ];
  const { format } = createPasswords({ formats }).inspect(`!${rowOf('better-auth')}`);
  expect(format).toBe('no-password');
});

test('a digest with or without a salt asks for the digestFormat that is not enabled', async () => {
  const hex = 'ab'.repeat(16);
  const having = (salt) => ({ formats: [groups.digestFormat({ hash: md5, salt })] });
  await expect(check(hex, having('after'))).rejects.toThrow('with no salt');
  await expect(check(`salt:${hex}`, having())).rejects.toThrow('digestFormat({ hash, salt })');
});

test.each(['!x9', '*', '$1:a'])('a home-made row may have the salt %s', async (salt) => {
  const stored = `${salt}:${createHash('sha256')
    .update(salt + PASSWORD)
    .digest('hex')}`;
  const { verify, wrap } = createPasswords({
    ...QUICK,
    formats: [groups.digestFormat({ hash: sha256, salt: 'before' })],
  });
  for (const row of [stored, await wrap(stored)])
    expect([await verify(row, PASSWORD), await verify(row, 'wrong')]).toEqual([true, false]);
  expect(await wrap(stored)).not.toBe(stored);
});

test("Werkzeug 2.2's SHA-1 rows, which look like Django's, match plain and wrapped", async () => {
  const stored = 'sha1$AsRT1Dy78lKMT5aV$3546064345202bc0a6b864003f1a6d78d67fbc15';
  const { verify, wrap } = createPasswords({ ...QUICK, formats: groups.digestFormats });
  for (const row of [stored, await wrap(stored)])
    expect([await verify(row, PASSWORD), await verify(row, 'wrong')]).toEqual([true, false]);
});

test('bare digests of several lengths share a table, in either case', async () => {
  const formats = [md5, sha256].map((hash) => groups.digestFormat({ hash }));
  for (const name of ['md5', 'sha256']) {
    const stored = createHash(name).update(PASSWORD).digest('hex');
    for (const row of [stored, `${stored.toUpperCase()}\r\n`])
      expect(await check(row, { formats })).toBe(true);
    await expect(check(stored.slice(0, -2), { formats })).rejects.toMatchObject({
      code: 'MALFORMED_HASH',
    });
  }
});

test.each([
  ['bcrypt', '$04$', '$03$', 'its cost is not between 4 and 31'],
  ['bcrypt', /.$/, '+', 'its hash has a character outside its alphabet'],
  ['django-pbkdf2', '$20$', '$0$', 'its iterations is not between 1'],
  ['django-pbkdf2', '$20$', '$2e1$', 'not a plain decimal number'],
  ['django-pbkdf2', 'sha256', 'md5', 'a hash other than SHA-1 and SHA-2'],
  ['phc-pbkdf2', 'l=40', 'l=32', 'its hash has 40 bytes and not 32'],
  ['werkzeug-scrypt', '256', '255', 'its N is not a power of two'],
  ['phc-scrypt', 'ln=4', 'ln=4,n=16', 'it has both ln and n'],
  ['phc-scrypt', ',p=3', '', 'it has no parameter p'],
  ['phc-scrypt', 'r=2,p=3', 'r=32768,p=32768', 'its r * p is not below 2^30'],
  ['sha256-crypt', 'pinchof', 'a handful of sea ', 'its salt is longer than 16 bytes'],
  ['keycloak', 'pbkdf2-sha256', 'scrypt', 'its algorithm is neither Argon2 nor PBKDF2'],
  ['keycloak', 'secretData', 'data', 'it has no secretData'],
])('%s with %s as %j says: %s', async (format, from, to, why) => {
  const error = await rejectionOf(check(rowOf(format).replace(from, to)));
  expect(error).toMatchObject({ code: 'MALFORMED_HASH', message: expect.stringContaining(why) });
});

describe('a format that is not enabled', () => {
  // Without its prefix, Spring's is bare base64, which could be anything.
  const recognisable = OLDER_ROWS.filter(
    ({ format, stored }) => format !== 'spring-pbkdf2' || stored.startsWith('{'),
  );

  test.each(recognisable)('says what to import: $format', async ({ stored, format }) => {
    const { code, message } = await rejectionOf(verifyPassword(stored, PASSWORD));
    expect(code).toBe('MALFORMED_HASH');
    const advised = /pass (.*) of hashlanes\/formats/.exec(message)[1].match(/\w+Formats?/g);
    const settings = {
      scryptHexFormat: { N: 2, r: 1, p: 1 },
      firebaseFormat: FIREBASE,
      pbkdf2HexFormat: { hash: sha256, iterations: 1 },
      digestFormat: { hash: sha384, salt: 'after' },
    };
    const formats = advised.flatMap((name) =>
      Array.isArray(groups[name]) ? groups[name] : groups[name](settings[name]),
    );
    expect(fieldsOf(stored, formats).map(({ name }) => name)).toContain(format);
  });

  test.each([
    ['$y$j9T$salt$hash', 'a yescrypt hash, which no format reads'],
    ['$S$Dsaltsalthash', "Drupal's $S$, which no format reads"],
    ['{noop}hunter2', 'no format reads'],
    ['ab'.repeat(16), 'pass digestFormat({ hash })'],
  ])('%s has none among the common ones, and says so', (stored, why) =>
    expect(check(stored, { formats: groups.commonFormats })).rejects.toThrow(why),
  );
});

describe('the message for a row that is not read', () => {
  const { commonFormats: formats } = groups;

  test.each([
    ['some text', 'none of the enabled formats reads it'],
    [`*${'AB'.repeat(20)}`, "MySQL's PASSWORD()"],
    ['$pbkdf2_hmac$1000$salt$hash', 'looks like a PBKDF2 hash, but is in a form that none of the'],
    ['{MINE}$2b$04$salt', 'looks like a bcrypt hash, but is in a form that none of the'],
  ])('%s says: %s', async (stored, why) => {
    for (const login of [
      check(stored, { formats }),
      createPasswords({ formats }).verify(stored, ''),
    ].map(rejectionOf))
      expect(await login).toMatchObject({
        code: 'MALFORMED_HASH',
        message: expect.stringContaining(why),
      });
  });

  test('advises only the formats that are not enabled', async () => {
    const stored = `${'salt'.repeat(4)}:${'Z'.repeat(86)}`;
    const { message } = await rejectionOf(check(stored, { formats: [groups.luciaFormat()] }));
    expect(message).toContain('firebaseFormat()');
    expect(message).not.toContain('luciaFormat()');
  });

  test.each(['bcrypt', 'wordpress', 'django-pbkdf2', 'sha512-crypt'])(
    'names swapped arguments: %s',
    async (format) => {
      const { verify } = createPasswords({ formats });
      for (const typed of ['hunter2', 'pbkdf2_fan', '$2b$'])
        for (const login of [
          () => verifyPassword(typed, rowOf(format)),
          () => verify(typed, rowOf(format)),
        ])
          await expect(login()).rejects.toThrow('the arguments are (stored, password)');
    },
  );
});

describe('COST_LIMIT', () => {
  async function expectNoJob(attempt, why) {
    const before = await runtimeInfo();
    const error = await rejectionOf(attempt());
    expect(error).toMatchObject({ code: 'COST_LIMIT', message: expect.stringContaining(why) });
    const { completed, failed } = before;
    expect(await runtimeInfo()).toMatchObject({ completed, failed, running: 0, queued: 0 });
  }

  test.each([
    ['maxBcryptCost is 16', 'bcrypt', '$04$', '$17$'],
    ['maxPbkdf2Work is 10000000', 'django-pbkdf2', '$20$', '$10000001$'],
    ['maxPbkdf2Work is 10000000', 'phc-pbkdf2', 'i=20', 'i=5000001'],
    ['maxScryptMemoryKiB is 1048576', 'phc-scrypt', 'ln=4,r=2,p=3', 'ln=20,r=9,p=1'],
    ['maxScryptMemoryKiB is 1048576', 'phc-scrypt', 'ln=4', 'ln=63'],
    ['maxScryptBlocksKiB is 16384', 'phc-scrypt', 'p=3', 'p=65537'],
    ['maxScryptWork is 16777216', 'phc-scrypt', 'ln=4,r=2,p=3', 'ln=20,r=1,p=17'],
    ['maxShaCryptRounds is 5000000', 'sha256-crypt', '=1000', '=5000001'],
    ['maxPhpassCost is 22', 'phpass', '$P$5', '$P$L'],
  ])('comes before any job: %s, for %s', async (why, format, from, to) => {
    const stored = rowOf(format).replace(from, to);
    const { verify, wrap } = createPasswords({ formats: EVERY_FORMAT });
    for (const attempt of [() => check(stored), () => verify(stored, PASSWORD), () => wrap(stored)])
      await expectNoJob(attempt, why);
  });

  test.each([
    ['bcrypt', 'maxBcryptCost', 4],
    ['phc-pbkdf2', 'maxPbkdf2Work', 40],
    ['phc-scrypt', 'maxScryptMemoryKiB', 4],
    ['phc-scrypt', 'maxScryptWork', 96],
    ['sha256-crypt', 'maxShaCryptRounds', 1000],
    ['phpass', 'maxPhpassCost', 7],
  ])('%s needs %s of exactly %i', async (format, name, limit) => {
    expect(await check(rowOf(format), { limits: { [name]: limit } })).toBe(true);
    await expectNoJob(() => check(rowOf(format), { limits: { [name]: limit - 1 } }), name);
  });

  test.each([
    ['sha256-crypt', { maxShaCryptRounds: 2999 }],
    ['phpass', { maxPhpassCost: 8 }],
  ])("%s's limit counts its rounds for each 128 bytes", async (format, limits) => {
    expect(await check(rowOf(format), { limits, password: 'x'.repeat(256) })).toBe(false);
    await expectNoJob(
      () => check(rowOf(format), { limits, password: 'x'.repeat(257) }),
      'too long',
    );
  });

  test.each(CHEAP_ROWS.filter(({ scheme }) => /^(sha|md5|php).*(crypt|ass)$/.test(scheme)))(
    'meets a long password, for $format',
    async ({ stored }) => {
      await expectNoJob(() => check(stored, { password: 'é'.repeat(2049) }), 'has 4098 bytes');
      // Only its decomposed form is too long.
      expect(await check(stored, { password: 'é'.repeat(1400) })).toBe(false);
    },
  );

  test('with the limits lifted, scrypt beyond any memory is still an error', async () => {
    const names = ['maxScryptMemoryKiB', 'maxScryptWork'];
    const limits = Object.fromEntries(names.map((name) => [name, Infinity]));
    const error = await rejectionOf(
      check(rowOf('phc-scrypt').replace('ln=4', 'ln=36'), { limits }),
    );
    expect(error.code).toBe('OUT_OF_MEMORY');
  });
});

test.each([
  ['scryptHexFormat', undefined, 'N must be a number'],
  ['scryptHexFormat', { N: 1000, r: 8, p: 1 }, 'N must be a power of two'],
  ['springPbkdf2Format', { ...SPRING, hash: 'sha512' }, 'hash'],
  ['springPbkdf2Format', { ...SPRING, hash: xxh64 }, 'xxh64'],
  ['springPbkdf2Format', { ...SPRING, encoding: 'utf8' }, 'encoding must be'],
  ['springPbkdf2Format', { hash: sha256, iterations: 1 }, 'saltLength must be a number'],
  ['digestFormat', { hash: xxh64 }, 'checksum'],
  ['digestFormat', { hash: md5, salt: 'pepper' }, "salt must be 'before'"],
  ['digestFormat', { hash: md5, salt: 'after', order: 'first' }, 'order must be'],
  ['digestFormat', { hash: md5, order: 'hash:salt' }, 'order needs salt'],
  ['pbkdf2HexFormat', { hash: sha256 }, 'iterations must be a number'],
  ['firebaseFormat', { ...FIREBASE, signerKey: undefined }, 'signerKey must be a string'],
  ['firebaseFormat', { ...FIREBASE, signerKey: '' }, 'signerKey must be at least 16 bytes'],
  ['firebaseFormat', { ...FIREBASE, saltSeparator: '?' }, 'saltSeparator is not standard base64'],
  ['firebaseFormat', { ...FIREBASE, mem_cost: 14 }, 'unknown option mem_cost'],
])('%s refuses bad settings: case %#', (name, settings, why) => {
  const { message } = thrownBy(() => groups[name](settings));
  expect(message).toMatch(new RegExp(`^${name}: .*${why}`));
});

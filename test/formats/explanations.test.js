// What an error says of a row that is not read must be true of that row.
import {
  createKeyParameters,
  createPasswords,
  md5,
  sha1,
  sha224,
  sha256,
  sha384,
  sha512,
} from 'hashlanes';
import * as groups from 'hashlanes/formats';
import { expect, test } from 'vitest';
import { rows as directoryRows } from '../fixtures/directory-rows.json';
import { EVERY_FORMAT, FIREBASE, OLDER_ROWS, rowOf } from '../support/older-rows.js';

/** Why a policy with these formats refuses the row, or '' if it reads it. */
function refusalOf(stored, formats) {
  try {
    createPasswords({ formats }).inspect(stored);
    return '';
  } catch (error) {
    expect(error.code).toBe('MALFORMED_HASH');
    return error.message;
  }
}

const [MD5, SHA1, SHA256] = [16, 20, 32].map((length) => 'f8'.repeat(length));
const WHOLE_ROWS = [
  `${SHA256}:k3JsW0aZ8qLm4TxY7bNc2VdE6fGh1RuP:1`,
  `${SHA256}:${MD5}:1`,
  `${rowOf('bcrypt')}:0`,
  `${MD5}:`,
  `sha1$9f1c2ab4$1$${SHA1}`,
  '{PBKDF2}$1$HHM3hhYG7Zygdrwq$5000$80ee24ce2057fba432b24133488284cd0d198be0',
  createKeyParameters(),
  '$argon2id$v=19$m=8,t=1,p=1$c2FsdA$aGFzaGhhc2g',
  `$argon2id$v=19$m=8,t=1,p=1$c2FsdHNhbHQ$${'A'.repeat(43)}:0`,
  `${rowOf('django-digest')}0`,
];
const POLICIES = [[], groups.commonFormats, EVERY_FORMAT].concat(
  [md5, sha256].map((hash) => [groups.digestFormat({ hash, salt: 'after' })]),
);

test.each(WHOLE_ROWS)('%s is not said to be cut off', (stored) => {
  for (const formats of POLICIES) {
    expect(refusalOf(stored, formats)).toContain('cannot read');
    expect(refusalOf(stored, formats)).not.toContain('cut off');
  }
});

test.each(['bcrypt', 'phpass', 'sha512-crypt', 'django-pbkdf2', 'werkzeug-scrypt', 'keycloak'])(
  '%s is said to be cut off, in its digest and before it',
  (format) => {
    const { stored, formats } = OLDER_ROWS.find((row) => row.format === format);
    for (const length of [stored.length - 4, 20])
      expect(refusalOf(stored.slice(0, length), formats), `at ${length}`).toContain('cut off');
  },
);

const HASHES = [md5, sha1, sha224, sha256, sha384, sha512];

/** What an advice such as `luciaFormat()` stands for, with each of its likely settings. */
function formatsAdvisedBy(advice) {
  const name = /^\w+/.exec(advice)[0];
  if (Array.isArray(groups[name])) return groups[name];
  if (name !== 'digestFormat') {
    const settings = {
      scryptHexFormat: { N: 2, r: 1, p: 1 },
      pbkdf2HexFormat: { hash: sha256, iterations: 1 },
      firebaseFormat: FIREBASE,
    };
    return [groups[name](settings[name])];
  }
  const salt = advice.includes('salt') ? 'after' : undefined;
  const order = advice.includes('order') ? 'hash:salt' : undefined;
  return HASHES.map((hash) => groups.digestFormat({ hash, salt, order }));
}

test('no format is advised that would refuse the row too', () => {
  const real = [...OLDER_ROWS, ...directoryRows].map(({ stored }) => stored);
  const changed = real.flatMap((row) => [`${row}:0`, `${row}$1`, `{MINE}${row}`, row.slice(0, 24)]);
  let advices = 0;
  for (const stored of [...WHOLE_ROWS, ...real, ...changed]) {
    const [, list] = /pass (.*) of hashlanes\/formats/.exec(refusalOf(stored, [])) ?? [];
    for (const advice of list?.split(' or ') ?? []) {
      expect(refusalOf(stored, formatsAdvisedBy(advice)), `${stored} ${advice}`).toBe('');
      advices++;
    }
  }
  expect(advices).toBeGreaterThan(real.length);
});

// A cheap row of every older format. The fuzzer loads this too, so it uses nothing of the test runner's.
import { readFileSync } from 'node:fs';
import { sha384, sha512 } from 'hashlanes';
import * as formats from 'hashlanes/formats';

const fixture = JSON.parse(
  readFileSync(new URL('../fixtures/older-rows.json', import.meta.url), 'utf8'),
);

export const PASSWORD = fixture.password;

export const FIREBASE = {
  signerKey: Buffer.alloc(64, 'signer').toString('base64'),
  saltSeparator: 'Bw==',
  rounds: 2,
  memCost: 4,
};

export const SPRING = {
  hash: sha512,
  iterations: 20,
  saltLength: 16,
  secret: 'a secret',
  encoding: 'base64',
};

/** The formats that are not among `commonFormats`, with the settings that the rows were made with. */
export const NAMED_FORMATS = [
  formats.betterAuthFormat(),
  formats.luciaFormat(),
  formats.keycloakFormat(),
  formats.scryptHexFormat({ N: 16, r: 2, p: 1 }),
  formats.pbkdf2HexFormat({ hash: sha512, iterations: 20 }),
  formats.digestFormat({ hash: sha384, salt: 'after' }),
  formats.springPbkdf2Format(SPRING),
  formats.firebaseFormat(FIREBASE),
];

export const EVERY_FORMAT = [...formats.commonFormats, ...NAMED_FORMATS];

/** `{ format, scheme, stored }`, and the least `formats` that read it. A few forms fix costs that are not cheap. */
export const OLDER_ROWS = fixture.rows.map((row) => {
  const isSpringDefault = row.stored.startsWith('{pbkdf2}');
  const named = !isSpringDefault && NAMED_FORMATS.find(({ name }) => name === row.format);
  return {
    ...row,
    formats: named ? [named] : formats.commonFormats,
    isCheap: !isSpringDefault && !/^(lucia|better-auth)/.test(row.format),
  };
});

export const CHEAP_ROWS = OLDER_ROWS.filter(({ isCheap }) => isCheap);

/** The first row of a format. */
export const rowOf = (name) => OLDER_ROWS.find(({ format }) => format === name).stored;

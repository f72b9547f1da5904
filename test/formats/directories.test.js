// Rows that OpenLDAP and Dovecot wrote.
import { createPasswords } from 'hashlanes';
import { commonFormats } from 'hashlanes/formats';
import { expect, test } from 'vitest';
import { password, rows } from '../fixtures/directory-rows.json';
import { QUICK } from '../support/setups.js';

const { verify, wrap } = createPasswords({ ...QUICK, formats: commonFormats });

test.each(rows)('$stored, from $producer, takes its password alone', async ({ stored }) => {
  const inLowerCase = stored.replace(/^\{.*?\}/, (prefix) => prefix.toLowerCase());
  for (const row of [stored, `${inLowerCase}\r\n`, await wrap(stored)])
    expect([await verify(row, password), await verify(row, 'wrong')], row).toEqual([true, false]);
});

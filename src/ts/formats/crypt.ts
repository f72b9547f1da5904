// Rows of the crypt family: sha-crypt, md5-crypt and phpass. Their salts are hashed as text.
import {
  MAX_CRYPT_PASSWORD_LENGTH,
  md5CryptJob,
  phpassJob,
  shaCryptJob,
} from '../algorithms/crypt.js';
import type { Bytes } from '../common/bytes.js';
import { HashlanesError } from '../common/errors.js';
import { encodeText } from '../common/text.js';
import type { PasswordFormat, PasswordRecord, Refuse } from '../passwords/format.js';
import { parseNumber } from '../passwords/phc.js';
import { submitForKey } from '../pool/api.js';
import type { JobSpec } from '../task/contract.js';
import { CRYPT64, checkLength, defineFormat, parseCryptNumber } from './fields.js';

/** Every round hashes the password again, so a long one is a cost like any other. */
function computing(jobFor: (call: string, password: Bytes) => JobSpec): PasswordRecord['compute'] {
  return (password, controls, call) => {
    if (password.length <= MAX_CRYPT_PASSWORD_LENGTH)
      return submitForKey(jobFor(call, password), controls);
    const why = `this scheme takes at most ${MAX_CRYPT_PASSWORD_LENGTH}`;
    throw new HashlanesError(
      'COST_LIMIT',
      `${call}: the password has ${password.length} bytes, but ${why}`,
    );
  };
}

function checkSalt(salt: string, maxLength: number, refuse: Refuse): void {
  if (encodeText(salt).length > maxLength) refuse(`its salt is longer than ${maxLength} bytes`);
}

function shaCrypt(bits: 256 | 512, prefix: RegExp): PasswordFormat {
  return defineFormat({
    name: `sha${bits}-crypt`,
    prefix,
    fields: /^(?:rounds=([^$]*)\$)?([^$]*)\$([^$]*)$/,
    shape: `$${bits === 256 ? 5 : 6}$[rounds=<n>$]<salt>$<hash>`,
    encoding: CRYPT64,
    read([roundsText = '5000', salt], refuse) {
      const rounds = parseNumber('rounds', roundsText, [1000, 999_999_999], refuse);
      checkSalt(salt, 16, refuse);
      const compute = computing((call, password) =>
        shaCryptJob(call, { bits, rounds }, password, salt),
      );
      return {
        scheme: 'shacrypt',
        digestLength: bits / 8,
        costs: { maxShaCryptRounds: rounds },
        compute,
      };
    },
  });
}

function md5Crypt(name: string, magic: '$1$' | '$apr1$', prefix: RegExp): PasswordFormat {
  return defineFormat({
    name,
    prefix,
    fields: /^\$(?:1|apr1)\$([^$]*)\$([^$]*)$/,
    shape: `${magic}<salt>$<hash>`,
    encoding: CRYPT64,
    read([salt], refuse) {
      checkSalt(salt, 8, refuse);
      const compute = computing((call, password) => md5CryptJob(call, { magic }, password, salt));
      return { scheme: 'md5crypt', digestLength: 16, compute };
    },
  });
}

const allCryptFormats = (): PasswordFormat[] => [
  shaCrypt(256, /^(\{(sha256-)?crypt\})?\$5\$/i),
  shaCrypt(512, /^(\{(sha512-)?crypt\})?\$6\$/i),
  md5Crypt('md5-crypt', '$1$', /^(\{(md5-)?crypt\})?(?=\$1\$)/i),
  md5Crypt('apr1', '$apr1$', /^(\{(md5-)?crypt\})?(?=\$apr1\$)/i),
  defineFormat({
    name: 'phpass',
    prefix: /^\$[PH]\$/,
    fields: /^(.)(.{8})(.{22})$/,
    shape: '$P$ and 31 characters',
    encoding: CRYPT64,
    read([cost, salt], refuse) {
      const log2Rounds = parseNumber(
        'cost',
        String(parseCryptNumber('cost', cost, refuse)),
        [7, 30],
        refuse,
      );
      checkLength('salt', encodeText(salt), 8, refuse);
      const compute = computing((call, password) =>
        phpassJob(call, { log2Rounds }, password, salt),
      );
      return { scheme: 'phpass', costs: { maxPhpassCost: log2Rounds }, compute };
    },
  }),
];

/** `$1$`, `$apr1$`, `$5$` and `$6$`, also after LDAP's prefixes, and the `$P$` and `$H$` of WordPress and phpBB. */
export const cryptFormats: readonly PasswordFormat[] = /* @__PURE__ */ Object.freeze(
  /* @__PURE__ */ allCryptFormats(),
);

// Rows of the crypt family: sha-crypt, md5-crypt and phpass. Their salts are hashed as text.
import {
  MAX_CRYPT_PASSWORD_LENGTH,
  md5CryptJob,
  phpassJob,
  shaCryptJob,
} from '../algorithms/crypt.js';
import type { Bytes } from '../common/bytes.js';
import { encodeText } from '../common/text.js';
import type { PasswordFormat, PasswordRecord, Refuse } from '../passwords/rows/format-types.js';
import { parseNumber } from '../passwords/rows/phc-fields.js';
import { submitForKey } from '../pool/api.js';
import type { JobSpec } from '../task/contract.js';
import { checkLength, defineFormat } from './define-format.js';
import { CRYPT64, parseCryptNumber } from './encodings.js';
import { mayBeSlashed, trimmedAndSlashedVariants } from './wordpress.js';

/** What the family shares. Every round hashes the whole password again, so a long one is a cost. */
function cryptScheme(jobFor: (call: string, password: Bytes) => JobSpec) {
  return {
    maxPasswordLength: MAX_CRYPT_PASSWORD_LENGTH,
    usesPool: true,
    isInDoubt: () => false,
    compute: (password, controls, call) => submitForKey(jobFor(call, password), controls),
  } satisfies Partial<PasswordRecord>;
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
      return {
        ...cryptScheme((call, password) => shaCryptJob(call, { bits, rounds }, password, salt)),
        scheme: 'shacrypt',
        digestLength: bits / 8,
        costs: { maxShaCryptRounds: rounds },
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
      return {
        ...cryptScheme((call, password) => md5CryptJob(call, { magic }, password, salt)),
        scheme: 'md5crypt',
        digestLength: 16,
      };
    },
  });
}

const allCryptFormats = (): PasswordFormat[] => [
  shaCrypt(256, /^(\{(sha256-)?crypt\})?\$5\$/i),
  shaCrypt(512, /^(\{(sha512-)?crypt\})?\$6\$/i),
  md5Crypt('md5-crypt', '$1$', /^(\{(md5|(md5-)?crypt)\})?(?=\$1\$)/i),
  md5Crypt('apr1', '$apr1$', /^(\{(md5|(md5-)?crypt)\})?(?=\$apr1\$)/i),
  defineFormat({
    name: 'phpass',
    prefix: /^(?=\$[PH]\$)/,
    fields: /^\$(.)\$(.)(.{8})(.{22})$/,
    shape: '$P$ and 31 characters',
    encoding: CRYPT64,
    read([letter, cost, salt], refuse) {
      const log2Rounds = parseNumber(
        'cost',
        String(parseCryptNumber('cost', cost, refuse)),
        [7, 30],
        refuse,
      );
      checkLength('salt', encodeText(salt), 8, refuse);
      return {
        ...cryptScheme((call, password) => phpassJob(call, { log2Rounds }, password, salt)),
        scheme: 'phpass',
        costs: { maxPhpassCost: log2Rounds },
        ...(letter === 'P' && { variants: trimmedAndSlashedVariants, isInDoubt: mayBeSlashed }),
      };
    },
  }),
];

/** `$1$`, `$apr1$`, `$5$` and `$6$`, also after LDAP's prefixes, and the `$P$` and `$H$` of WordPress and phpBB. */
export const cryptFormats: readonly PasswordFormat[] = /* @__PURE__ */ Object.freeze(
  /* @__PURE__ */ allCryptFormats(),
);

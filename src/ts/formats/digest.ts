// Rows that are a single digest of the password, with or without a salt.
import { md5 } from '../algorithms/md5.js';
import { sha1 } from '../algorithms/sha1.js';
import { sha224, sha256, sha384, sha512 } from '../algorithms/sha2.js';
import { encodeBase64 } from '../common/base64.js';
import type { Input } from '../common/bytes.js';
import { readOptions } from '../common/options.js';
import { secureSpecOf } from '../hashes/define.js';
import { hmac } from '../hashes/hmac.js';
import type { PlainHash } from '../hashes/types.js';
import type { PasswordFormat, PasswordRecord, Refuse } from '../passwords/format.js';
import {
  BASE64,
  checkLength,
  defineFormat,
  digestIn,
  HEX,
  SALT_AND_HEX,
  withoutLineEnds,
} from './fields.js';

function digest(hash: PlainHash, before: Input, after: Input) {
  return {
    scheme: secureSpecOf('digest', hash).name,
    isInDoubt: () => false,
    compute: (password: Uint8Array) =>
      hash.create().update(before).update(password).update(after).digest(),
  };
}

const inHex = (hash: PlainHash, before = '', after = '') => ({
  ...digest(hash, before, after),
  digestLength: hash.outputLength,
});

const HASHES = { md5, sha: sha1, sha1, sha224, sha256, sha384, sha512 };
const hashNamed = (name: string) => HASHES[name.toLowerCase() as keyof typeof HASHES];

/** The base64 holds the digest, and after it any salt. */
function readLdap(row: string, refuse: Refuse): PasswordRecord | undefined {
  const [prefix, salted, name = ''] = /^\{(s?)(md5|sha(?:256|384|512)?)\}(?!\$)/i.exec(row) ?? [];
  if (!prefix) return undefined;
  const hash = hashNamed(name);
  const bytes = BASE64.decode('hash', withoutLineEnds(row.slice(prefix.length)), refuse);
  if (!salted) checkLength('hash', bytes, hash.outputLength, refuse);
  else if (bytes.length <= hash.outputLength)
    refuse('it ends before its salt; it may have been cut off');
  return {
    ...digest(hash, '', bytes.subarray(hash.outputLength)),
    ...digestIn(bytes, [0, hash.outputLength], encodeBase64, prefix),
  };
}

const allDigestFormats = (): PasswordFormat[] => [
  Object.freeze({ name: 'ldap-digest', read: readLdap }),
  defineFormat({
    name: 'django-digest',
    prefix: /^(?=(md5|sha1)\$)/,
    fields: /^(\w+)\$([^$]*)\$([^$]*)$/,
    shape: 'sha1$<salt>$<hash>',
    encoding: HEX,
    read: ([name, salt]) => inHex(hashNamed(name), salt),
  }),
  // With MD5 or SHA-1 it looks just like Django's, so both are tried.
  defineFormat({
    name: 'werkzeug-hmac',
    prefix: /^(?=(md5|sha(1|224|256|384|512))\$)/,
    fields: /^(\w+)\$([^$]*)\$([^$]*)$/,
    shape: 'sha256$<salt>$<hash>',
    encoding: HEX,
    read: ([name, salt]) => ({
      ...inHex(hashNamed(name)),
      ...(salt && { compute: (password: Uint8Array) => hmac(hashNamed(name), salt, password) }),
    }),
  }),
];

/** LDAP's `{SSHA}` and its relatives, Django's `md5$` and `sha1$`, and Werkzeug's `sha256$`. They are quick to guess at, so `wrap` them. */
export const digestFormats: readonly PasswordFormat[] = /* @__PURE__ */ Object.freeze(
  /* @__PURE__ */ allDigestFormats(),
);

/** The settings of `digestFormat`, which its rows do not show. */
export interface DigestFormatOptions {
  /** One of the hashes, such as `md5`. */
  hash: PlainHash;
  /** Where the salt is hashed, as text: before or after the password. Default: there is none. */
  salt?: 'before' | 'after' | undefined;
}

/** A bare digest in hexadecimal, or with `salt`, `<salt>:<hex>`. Such rows are quick to guess at, so `wrap` them. */
export function digestFormat(options: DigestFormatOptions): PasswordFormat {
  const call = 'digestFormat';
  const given = readOptions(call, options, ['hash', 'salt']);
  secureSpecOf(call, given.hash);
  const [name, hash, place] = ['digest', given.hash as PlainHash, given.salt];
  if (place === 'before' || place === 'after')
    return defineFormat({
      name,
      ...SALT_AND_HEX,
      read: ([salt]) => (place === 'before' ? inHex(hash, salt) : inHex(hash, '', salt)),
    });
  if (place !== undefined)
    throw new TypeError(`${call}: salt must be 'before', 'after' or left out`);
  // Twenty digits tell it from a plain word, and leave room for the error that it was cut off.
  const prefix = /^(?=[\da-f]{20,}$)/i;
  return defineFormat({
    name,
    prefix,
    fields: /^(.*)$/,
    shape: '<hash>',
    encoding: HEX,
    read: () => inHex(hash),
  });
}

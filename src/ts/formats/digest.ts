// Rows that are a single digest of the password, with or without a salt.
import { md5 } from '../algorithms/md5.js';
import { sha1 } from '../algorithms/sha1.js';
import { sha224, sha256, sha384, sha512 } from '../algorithms/sha2.js';
import { encodeBase64 } from '../common/base64.js';
import type { Input } from '../common/bytes.js';
import { encodeHex } from '../common/hex.js';
import { readOptions } from '../common/options.js';
import { secureSpecOf } from '../hashers/define-hash.js';
import type { PlainHash } from '../hashers/types.js';
import { hmac } from '../hmac/hmac.js';
import type { PasswordFormat, PasswordRecord, Refuse } from '../passwords/rows/format-types.js';
import { CUT_OFF } from '../passwords/rows/row-text.js';
import { decodeEnd, defineFormat, digestIn } from './define-format.js';
import { BASE64, HEX, withoutLineEnds } from './encodings.js';
import { type OrderOption, saltAndHexFormat } from './salt-and-hex.js';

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

/** LDAP's prefixes, and Dovecot's other names for them. Dovecot's `{MD5}$1$` is md5-crypt. */
const LDAP_PREFIX =
  /^\{(?:(s)|(?:ldap|plain)-(?=md5))?(md5|sha(?:1|256|384|512)?)(?:\.(hex|b64|base64))?\}(?!\$)/i;

/** After the prefix come the digest and any salt, in one piece. */
function readLdap(row: string, refuse: Refuse): PasswordRecord | undefined {
  const [prefix, salted, name = '', suffix] = LDAP_PREFIX.exec(row) ?? [];
  if (!prefix) return undefined;
  const hash = hashNamed(name);
  const text = withoutLineEnds(row.slice(prefix.length));
  // Without a salt or a suffix, Dovecot tells hex by its length.
  const isHex = suffix ? /hex/i.test(suffix) : !salted && text.length === 2 * hash.outputLength;
  const bytes = decodeEnd(
    isHex ? HEX : BASE64,
    text,
    salted ? undefined : hash.outputLength,
    refuse,
  );
  if (salted && bytes.length <= hash.outputLength) refuse(`it ends before its salt${CUT_OFF}`);
  return {
    ...digest(hash, '', bytes.subarray(hash.outputLength)),
    ...digestIn(bytes, [0, hash.outputLength], isHex ? encodeHex : encodeBase64, prefix),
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
export interface DigestFormatOptions extends OrderOption {
  /** One of the hashes, such as `md5`. */
  hash: PlainHash;
  /** Where the salt is hashed, as text: before or after the password. Default: there is none. */
  salt?: 'before' | 'after' | undefined;
}

/** A bare digest in hexadecimal, or with `salt`, that and a salt joined by a colon. Such rows are quick to guess at, so `wrap` them. */
export function digestFormat(options: DigestFormatOptions): PasswordFormat {
  const call = 'digestFormat';
  const given = readOptions(call, options, ['hash', 'salt', 'order']);
  secureSpecOf(call, given.hash);
  const [name, hash, place] = ['digest', given.hash as PlainHash, given.salt];
  if (place === 'before' || place === 'after')
    return saltAndHexFormat(call, name, given.order, (salt) =>
      place === 'before' ? inHex(hash, salt) : inHex(hash, '', salt),
    );
  if (place !== undefined)
    throw new TypeError(`${call}: salt must be 'before', 'after' or left out`);
  if (given.order !== undefined)
    throw new TypeError(`${call}: order needs salt, which says where the salt is hashed`);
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

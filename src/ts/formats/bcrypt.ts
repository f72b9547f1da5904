// Rows whose scheme is bcrypt. Several hash the password first, since bcrypt reads only 72 bytes of it.
import { bcryptJob } from '../algorithms/bcrypt.js';
import { sha256, sha384 } from '../algorithms/sha2.js';
import { encodeBase64 } from '../common/base64.js';
import { type Bytes, type Range, wipe } from '../common/bytes.js';
import { toHex } from '../common/hex.js';
import { hmac } from '../hmac/hmac.js';
import type { PasswordFormat, Refuse } from '../passwords/rows/format-types.js';
import { parseNumber } from '../passwords/rows/phc-fields.js';
import { submitForKey } from '../pool/api.js';
import type { JobOptions } from '../pool/controls.js';
import { checkLength, defineFormat, type Scheme } from './define-format.js';
import { BASE64, BCRYPT64, parseBcryptSalt } from './encodings.js';
import { mayBeSlashed, slashedVariants, trim } from './wordpress.js';

export const COSTS: Range = [4, 31];
const DIGEST_LENGTH = 23;
export const MAX_PASSWORD_LENGTH = 72;

/** Makes bcrypt's password of the user's. */
type Prehash = (password: Bytes) => string;

function asText(digest: Bytes, encode: (bytes: Bytes) => string): string {
  const text = encode(digest);
  wipe(digest);
  return text;
}

/**
 * bcrypt repeats the password and a NUL to make 72 bytes, and reads no more. In `$2x$`, a byte above
 * 127 also overwrites those before it.
 */
function isInDoubt(password: Uint8Array, isSignExtended: boolean): boolean {
  return (
    password.length >= MAX_PASSWORD_LENGTH ||
    password.some((byte) => byte === 0 || (isSignExtended && byte > 127))
  );
}

function bcrypt(
  costText: string,
  salt: Bytes,
  refuse: Refuse,
  prehash?: Prehash,
  isSignExtended = false,
) {
  const cost = parseNumber('cost', costText, COSTS, refuse);
  checkLength('salt', salt, 16, refuse);
  return {
    scheme: 'bcrypt',
    usesPool: true,
    digestLength: DIGEST_LENGTH,
    costs: { maxBcryptCost: cost },
    isInDoubt: (password: Uint8Array) => !prehash && isInDoubt(password, isSignExtended),
    compute: (password: Bytes, controls: JobOptions, call: string) =>
      submitForKey(
        bcryptJob(call, { cost, isSignExtended }, prehash?.(password) ?? password, salt),
        controls,
      ),
  };
}

/** The usual 60 characters, after a prefix. */
function prefixed(
  name: string,
  prefix: RegExp,
  prehash?: Prehash,
  more?: Partial<Scheme>,
): PasswordFormat {
  return defineFormat({
    name,
    prefix,
    fields: /^\$2([abxy])\$(\d\d)\$(.{22})(.{31})$/,
    shape: '$2b$, a cost of two digits, $, and 53 characters',
    encoding: BCRYPT64,
    read: ([letter, cost, salt], refuse) => ({
      ...bcrypt(String(+cost), parseBcryptSalt(salt, refuse), refuse, prehash, letter === 'x'),
      ...more,
    }),
  });
}

const allBcryptFormats = (): PasswordFormat[] => [
  prefixed('bcrypt', /^(\{(bcrypt|crypt|blf-crypt)\})?(?=\$2[a-z]\$)/i),
  prefixed('django-bcrypt', /^bcrypt\$/),
  prefixed('django-bcrypt-sha256', /^bcrypt_sha256\$/, (password) =>
    asText(sha256(password), toHex),
  ),
  prefixed(
    'wordpress',
    /^\$wp(?=\$)/,
    (password) => asText(hmac(sha384, 'wp-sha384', trim(password)), encodeBase64),
    {
      variants: slashedVariants,
      isInDoubt: (password) => trim(password).length < password.length || mayBeSlashed(password),
    },
  ),
  defineFormat({
    name: 'passlib-bcrypt-sha256',
    prefix: /^\$bcrypt-sha256\$/,
    fields: /^(v=2,t=2[ab],r=|2[ab],)(\d+)\$(.{22})\$(.{31})$/,
    shape: '$bcrypt-sha256$v=2,t=2b,r=<cost>$<salt>$<hash>',
    encoding: BCRYPT64,
    read: ([version, cost, salt], refuse) =>
      bcrypt(cost, parseBcryptSalt(salt, refuse), refuse, (password) =>
        asText(
          version.startsWith('v=2') ? hmac(sha256, salt, password) : sha256(password),
          encodeBase64,
        ),
      ),
  }),
  defineFormat({
    name: 'phc-bcrypt',
    prefix: /^\$bcrypt\$/,
    fields: /^v=9[78]\$r=(\d+)\$([^$]*)\$([^$]*)$/,
    shape: '$bcrypt$v=98$r=<cost>$<salt>$<hash>',
    encoding: BASE64,
    read: ([cost, salt], refuse) => bcrypt(cost, BASE64.decode('salt', salt, refuse), refuse),
  }),
];

/** `$2a$`, `$2b$`, `$2x$` and `$2y$`, and bcrypt as Django, WordPress, passlib, Spring, LDAP and AdonisJS store it. */
export const bcryptFormats: readonly PasswordFormat[] = /* @__PURE__ */ Object.freeze(
  /* @__PURE__ */ allBcryptFormats(),
);

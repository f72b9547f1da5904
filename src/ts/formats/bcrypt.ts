// Rows whose scheme is bcrypt. Several hash the password first, since bcrypt reads only 72 bytes of it.
import { bcryptJob } from '../algorithms/bcrypt.js';
import { sha256, sha384 } from '../algorithms/sha2.js';
import { refuseExtra } from '../common/arguments.js';
import { encodeBase64 } from '../common/base64.js';
import { type Bytes, type Input, type Range, wipe, withBytes } from '../common/bytes.js';
import { toHex } from '../common/hex.js';
import { readInteger, readOptions } from '../common/options.js';
import { hmac } from '../hashes/hmac.js';
import type { PasswordFormat, Refuse } from '../passwords/format.js';
import { parseNumber } from '../passwords/phc.js';
import { randomSalt } from '../passwords/salt.js';
import { submitForKey } from '../pool/api.js';
import { CONTROL_NAMES, type JobOptions, readControls } from '../pool/controls.js';
import {
  BASE64,
  BCRYPT64,
  checkLength,
  defineFormat,
  parseBcryptSalt,
  type Scheme,
  toBcrypt64,
  writeBcryptSalt,
} from './fields.js';
import { mayBeSlashed, slashedVariants, trim } from './wordpress.js';

const COSTS: Range = [4, 31];
const DIGEST_LENGTH = 23;
const MAX_PASSWORD_LENGTH = 72;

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

/** Options of `hashBcrypt`. */
export interface BcryptOptions extends JobOptions {
  /** From 4 to 31. Each step doubles the time. Default: 12. */
  cost?: number | undefined;
  /** `'2y'` is for PHP, whose `password_get_info` knows no other. The hash is the same. Default: `'2b'`. */
  prefix?: '2b' | '2y' | undefined;
}

/**
 * Writes a bcrypt hash, for a table that a system which knows only bcrypt must read. It refuses what
 * bcrypt would cut off: a password of more than 72 bytes, or with a NUL.
 */
export function hashBcrypt(password: Input, options?: BcryptOptions): Promise<string>;
export async function hashBcrypt(
  password: Input,
  options?: unknown,
  extra?: unknown,
): Promise<string> {
  const call = 'hashBcrypt';
  refuseExtra(call, extra);
  const given = readOptions(call, options, ['cost', 'prefix', ...CONTROL_NAMES]);
  const controls = readControls(call, given);
  const cost = readInteger(call, 'cost', given.cost === undefined ? 12 : given.cost, COSTS);
  const { prefix = '2b' } = given;
  if (prefix !== '2b' && prefix !== '2y')
    throw new TypeError(`${call}: prefix must be '2b' or '2y'`);
  const salt = randomSalt(call);
  function jobFor(bytes: Uint8Array) {
    if (bytes.includes(0))
      throw new RangeError(`${call}: password must hold no NUL, at which many readers stop`);
    return bcryptJob(call, { cost, isSignExtended: false }, bytes, salt);
  }
  const digest = await submitForKey(
    withBytes(call, 'password', password, jobFor, [0, MAX_PASSWORD_LENGTH]),
    controls,
  );
  return writeBcryptSalt(prefix, cost, salt) + toBcrypt64(digest);
}

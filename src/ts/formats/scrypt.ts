// Rows whose scheme is scrypt.
import { aes256Keystream } from '../algorithms/aes-keystream.js';
import { readScryptCosts, scryptDemands, scryptJob } from '../algorithms/scrypt.js';
import type { ScryptCosts } from '../algorithms/scrypt-plan.js';
import { fromBase64 } from '../common/base64.js';
import { type Bytes, type Input, type Range, wipe } from '../common/bytes.js';
import { messageOf, wrongType } from '../common/errors.js';
import { readInteger, readOptions } from '../common/options.js';
import { decodeText } from '../common/text.js';
import type { PasswordFormat, Refuse } from '../passwords/rows/format-types.js';
import { parseNumber, parseParameters } from '../passwords/rows/phc-fields.js';
import { isShortText, normalizeInSlices } from '../passwords/unicode.js';
import { submitForKey } from '../pool/api.js';
import { defineFormat, endsInNul, type Scheme } from './define-format.js';
import {
  BASE64,
  CRYPT64,
  type Encoding,
  HEX,
  parseCryptNumber,
  withoutLineEnds,
} from './encodings.js';
import { type OrderOption, saltAndHexFormat } from './salt-and-hex.js';

const R_AND_P: Range = [1, 0x3fff_ffff];

function scrypt(
  costs: ScryptCosts,
  salt: Input,
  outputLength: number,
  prepare?: (password: Bytes) => Promise<Input>,
): Scheme {
  return {
    scheme: 'scrypt',
    costs: scryptDemands(costs),
    usesPool: true,
    isInDoubt: endsInNul,
    compute: async (password, controls, call) =>
      submitForKey(
        scryptJob(
          call,
          { ...costs, outputLength },
          prepare ? await prepare(password) : password,
          salt,
        ),
        controls,
      ),
  };
}

type Text = string | number | undefined;

function parseCosts(N: number, rText: Text, pText: Text, refuse: Refuse): ScryptCosts {
  const r = parseNumber('r', rText?.toString(), R_AND_P, refuse);
  const p = parseNumber('p', pText?.toString(), R_AND_P, refuse);
  if (r * p > R_AND_P[1]) refuse('its r * p is not below 2^30');
  return { N, r, p };
}

function parseN(text: string | undefined, refuse: Refuse): number {
  const N = parseNumber('N', text, [2, Number.MAX_SAFE_INTEGER], refuse);
  if (!/^10*$/.test(N.toString(2))) refuse('its N is not a power of two');
  return N;
}

const parseLog2N = (text: Text, refuse: Refuse) =>
  2 ** parseNumber('ln', text?.toString(), [1, 63], refuse);

/** Bytes that are no text stay as they are, and so does text that would take minutes to normalise. */
async function normalized(password: Uint8Array): Promise<Input> {
  const text = decodeText(password);
  return (text && (await normalizeInSlices(text, 'NFKC'))) ?? password;
}

/** Whether all text with the same NFKC form will match a new hash of this password, under a policy. */
function standsForItsForms(password: Uint8Array): boolean {
  const text = decodeText(password) ?? '';
  // Long text is tried only as typed. No form is longer than the decomposed one.
  return (
    isShortText(text) && isShortText(text.normalize('NFKD')) && text === text.normalize('NFKC')
  );
}

/** The salt is hashed as text. One in hex was written in lower case. Lucia 1 wrote letters of both. */
const saltAsWritten = (salt: string) => (/^[\dA-F]{32}$/.test(salt) ? salt.toLowerCase() : salt);

/** `<salt>:<hex>` after a prefix, at the costs of Lucia, which better-auth took over. */
function likeLucia(name: string, prefix: RegExp): PasswordFormat {
  return defineFormat({
    name,
    prefix,
    fields: /^([^:]*):([^:]*)$/,
    shape: '<salt>:<hash>',
    encoding: HEX,
    read: ([salt]) => ({
      ...scrypt({ N: 16_384, r: 16, p: 1 }, saltAsWritten(salt), 64, normalized),
      digestLength: 64,
      isInDoubt: (password, isText) =>
        endsInNul(password) ||
        (isText ? !standsForItsForms(password) : password.some((byte) => byte > 127)),
    }),
  });
}

const allScryptFormats = (): PasswordFormat[] => [
  defineFormat({
    name: 'django-scrypt',
    prefix: /^scrypt\$/,
    fields: /^([^$]*)\$([^$]*)\$([^$]*)\$([^$]*)\$([^$]*)$/,
    shape: 'scrypt$<N>$<salt>$<r>$<p>$<hash>',
    encoding: BASE64,
    read: ([N, salt, r, p], refuse) => ({
      ...scrypt(parseCosts(parseN(N, refuse), r, p, refuse), salt, 64),
      digestLength: 64,
    }),
  }),
  defineFormat({
    name: 'werkzeug-scrypt',
    prefix: /^scrypt:/,
    fields: /^([^:$]*):([^:$]*):([^:$]*)\$([^$]*)\$([^$]*)$/,
    shape: 'scrypt:<N>:<r>:<p>$<salt>$<hash>',
    encoding: HEX,
    read: ([N, r, p, salt], refuse) => ({
      ...scrypt(parseCosts(parseN(N, refuse), r, p, refuse), salt, 64),
      digestLength: 64,
    }),
  }),
  defineFormat({
    name: 'phc-scrypt',
    prefix: /^\$scrypt\$/,
    fields: /^([^$]*)\$([^$]*)\$([^$]*)$/,
    shape: '$scrypt$ln=<n>,r=<r>,p=<p>$<salt>$<hash>',
    encoding: BASE64,
    read([parameters, salt], refuse, length) {
      // AdonisJS writes N itself, and the others its logarithm.
      const { ln, n, r, p } = parseParameters(parameters, ['ln', 'n', 'r', 'p'], refuse);
      if (ln !== undefined && n !== undefined) refuse('it has both ln and n');
      const N = n === undefined ? parseLog2N(ln, refuse) : parseN(n, refuse);
      return scrypt(parseCosts(N, r, p, refuse), BASE64.decode('salt', salt, refuse), length);
    },
  }),
  defineFormat({
    name: 'crypt-scrypt',
    prefix: /^(\{crypt\})?\$7\$/i,
    fields: /^(.)(.{5})(.{5})([^$]*)\$([^$]*)$/,
    shape: '$7$<costs><salt>$<hash>',
    encoding: CRYPT64,
    read([log2N, r, p, salt], refuse) {
      const numberIn = (text: string) => parseCryptNumber('costs', text, refuse);
      const costs = parseCosts(
        parseLog2N(numberIn(log2N), refuse),
        numberIn(r),
        numberIn(p),
        refuse,
      );
      return { ...scrypt(costs, salt, 32), digestLength: 32 };
    },
  }),
  defineFormat({
    name: 'spring-scrypt',
    prefix: /^\{scrypt(@[\w.-]+)?\}|^(?=\$[\da-f]{5,6}\$)/i,
    fields: /^\$([\da-f]{5,6})\$([^$]*)\$([^$]*)$/i,
    shape: '{scrypt}$<costs in hexadecimal>$<salt>$<hash>',
    encoding: BASE64,
    read([packed, salt], refuse, length) {
      const number = Number.parseInt(packed, 16);
      const costs = parseCosts(
        parseLog2N(number >> 16, refuse),
        (number >> 8) & 255,
        number & 255,
        refuse,
      );
      return scrypt(costs, BASE64.decode('salt', salt, refuse), length);
    },
  }),
  likeLucia('lucia-legacy', /^s2:/i),
];

/** scrypt as Django, Werkzeug, passlib, RustCrypto, AdonisJS, libsodium, Spring Security and Lucia's `s2:` store it. */
export const scryptFormats: readonly PasswordFormat[] = /* @__PURE__ */ Object.freeze(
  /* @__PURE__ */ allScryptFormats(),
);

/** better-auth's `<salt>:<hash>`. The password is normalised to NFKC, as it does. */
export function betterAuthFormat(): PasswordFormat {
  return likeLucia('better-auth', /^(?=[\w-]+:[\da-f]{20,}$)/i);
}

/** Lucia 3's `<salt>:<hash>`, and its older `s2:<salt>:<hash>`. The password is normalised to NFKC, as it does. */
export function luciaFormat(): PasswordFormat {
  return likeLucia('lucia', /^(s2:)?(?=[\w-]+:[\da-f]{20,}$)/i);
}

/** `<salt>:<hash in hexadecimal>`, the usual home-made use of Node's `crypto.scrypt`. The salt is hashed as text. */
export function scryptHexFormat(options: ScryptCosts & OrderOption): PasswordFormat {
  const call = 'scryptHexFormat';
  const given = readOptions(call, options, ['N', 'r', 'p', 'order']);
  const costs = readScryptCosts(call, given);
  return saltAndHexFormat(call, 'scrypt-hex', given.order, (salt, length) =>
    scrypt(costs, salt, length),
  );
}

/** A Firebase project's "password hash parameters", as its console shows them. */
export interface FirebaseOptions {
  /** The parameter `base64_signer_key`. */
  signerKey: string;
  /** The parameter `base64_salt_separator`. */
  saltSeparator: string;
  /** The parameter `rounds`, which is scrypt's `r`. */
  rounds: number;
  /** The parameter `mem_cost`, which is the logarithm of scrypt's `N`. */
  memCost: number;
}

/** The Admin SDK writes the URL-safe alphabet, and the command line the standard one. */
const EITHER_BASE64: Encoding = {
  zero: 'A',
  bitsPerDigit: 6,
  decode: (name, text, refuse) =>
    BASE64.decode(name, withoutLineEnds(text).replaceAll('-', '+').replaceAll('_', '/'), refuse),
};

/** Firebase Authentication's users, each stored as `<salt>:<passwordHash>`, both in base64 as exported. */
export function firebaseFormat(options: FirebaseOptions): PasswordFormat {
  const call = 'firebaseFormat';
  const given = readOptions(call, options, ['signerKey', 'saltSeparator', 'rounds', 'memCost']);
  function readBase64(name: 'signerKey' | 'saltSeparator'): Bytes {
    const text = given[name];
    if (typeof text !== 'string') throw wrongType(call, name, 'a string of base64', text);
    try {
      return fromBase64(text);
    } catch (error) {
      throw new RangeError(messageOf(error).replace('fromBase64: text', `${call}: ${name}`));
    }
  }
  const [signerKey, separator] = [readBase64('signerKey'), readBase64('saltSeparator')];
  if (signerKey.length < 16)
    throw new RangeError(
      `${call}: signerKey must be at least 16 bytes long, got ${signerKey.length}`,
    );
  const N = 2 ** readInteger(call, 'memCost', given.memCost, [1, 32]);
  const costs = { N, r: readInteger(call, 'rounds', given.rounds, R_AND_P), p: 1 };

  return defineFormat({
    name: 'firebase',
    prefix: /^(?=[\w+/=-]+:[\w+/=\r\n-]{20,}$)/,
    fields: /^([^:]*):([^:]*)$/,
    shape: '<salt>:<passwordHash>',
    encoding: EITHER_BASE64,
    read([salt], refuse) {
      const keyScheme = scrypt(
        costs,
        Uint8Array.of(...EITHER_BASE64.decode('salt', salt, refuse), ...separator),
        32,
      );
      return {
        ...keyScheme,
        digestLength: signerKey.length,
        // The digest is the signer key, encrypted with scrypt's key in counter mode.
        async compute(...args) {
          const key = await keyScheme.compute(...args);
          const digest = aes256Keystream(key, signerKey.length);
          wipe(key);
          for (const [i, byte] of signerKey.entries()) digest[i] = (digest[i] as number) ^ byte;
          return digest;
        },
      };
    },
  });
}

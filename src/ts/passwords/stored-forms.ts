// What surrounds a PHC string where other software stored it, and what gets stored in its place.
// No explanation quotes the text: with two arguments swapped, it would be a password.
import { viewOf } from '../common/bytes.js';
import { HashlanesError } from '../common/errors.js';
import { toLatin1 } from '../common/latin1.js';
import { decodeText } from '../common/text.js';
import type { Refuse } from './format.js';

export const MAX_STORED_LENGTH = 4096;

/** Spring Security's `{argon2@...}`, OpenLDAP's `{ARGON2}`, and Dovecot's `{ARGON2ID.B64}`. */
const SCHEME_PREFIX = /^\{argon2(?:id|i|d)?(?:@[\w.-]+|(\.b64|\.base64))?\}/i;
const DJANGO_PREFIX = /^argon2(?=\$argon2)/;

/** White space from files and CHAR columns, and NULs from libsodium's fixed-size buffer. */
function trimPadding(text: string): string {
  const isPadding = (character: string) => character === '\0' || character.trim() === '';
  let end = text.length;
  while (end > 0 && isPadding(text.charAt(end - 1))) end--;
  return text.slice(0, end).trimStart();
}

export function refuserOf(call: string): Refuse {
  return (why) => {
    throw new HashlanesError('MALFORMED_HASH', `${call}: cannot read the stored hash: ${why}`);
  };
}

/** A stored hash as text, without the padding around it. */
export function cleanRow(call: string, stored: unknown): string {
  const given = typeof stored === 'string' ? stored : viewOf(call, 'the stored hash', stored);
  if (given.length > MAX_STORED_LENGTH)
    refuserOf(call)(`it is longer than ${MAX_STORED_LENGTH} characters`);
  return trimPadding(typeof given === 'string' ? given : decodeText(given));
}

/** The PHC string inside a row. One that has no known prefix stays as it is. */
export function withoutPrefix(text: string): string {
  const scheme = SCHEME_PREFIX.exec(text);
  if (!scheme) return text.replace(DJANGO_PREFIX, '');

  const inner = text.slice(scheme[0].length);
  try {
    return scheme[1] ? trimPadding(atob(inner)) : inner;
  } catch {
    return inner;
  }
}

const needs = (what: string, formats: string) =>
  `it is ${what}, not Argon2; pass ${formats} of hashlanes/formats`;

/** A function, so that a bundler can see that nothing runs at import. */
const explanations = (): (readonly [RegExp, string])[] => [
  [/^$/, 'it is empty'],
  [/^(\{[\w-]+\}|\$wp)?\$2[abxy]\$|^[${]?bcrypt/i, needs('a bcrypt hash', 'bcryptFormats')],
  [
    /^(\{[\w-]+\})?\$(7|[\da-f]{5,6})\$|^[${]?scrypt[$:}@]|^s2:/i,
    needs('an scrypt hash', 'scryptFormats'),
  ],
  [/^[${]?pbkdf2|^AQAAAA|^A[A-P].{64}==$/i, needs('a PBKDF2 hash', 'pbkdf2Formats')],
  [/^(\{[\w-]+\})?\$([156PH]|apr1)\$/, needs('a Unix crypt hash', 'cryptFormats')],
  [
    /^[\w+/=-]{8,}:[\w+/=-]{22,}$/,
    needs(
      'a salt and a hash',
      'betterAuthFormat(), luciaFormat(), scryptHexFormat() or firebaseFormat()',
    ),
  ],
  [/^\{.*"secretData"/s, needs("Keycloak's", 'keycloakFormat()')],
  [/^\$hashlanes-wrapped/, 'it is wrapped, which only createPasswords reads'],
  [/^["']/, 'it is wrapped in quotes'],
  [/^\$\$argon2/, 'its $ signs are doubled, as for a Compose file'],
  [/^\\\$argon2/, 'its $ signs are escaped with backslashes'],
  [/^%24argon2/, 'it is percent-encoded'],
  [/^=\d+[=,]/, 'its $ signs were expanded, as by a shell or a .env file'],
  [/^(\xff\xfe|\xfe\xff|\ufffd{2})?\0?\W\0\w\0/, 'it is in UTF-16'],
  [/^(\\x|0x)?24(61|32)[\da-f]+$/i, 'it is in hexadecimal, as a bytea or binary column is printed'],
  [/^\$ARGON2/, 'it was turned to upper case, which cannot be undone'],
  [
    /^(\{[\w-]+\})?\$(g?y|s[01]?|2)\$|^\{(s?sha|s?md5|noop)|^([\w./]{13}|[\da-f]{32,})$/i,
    'no format reads it; it may be yescrypt, DES, Drupal, {SHA} or a bare digest',
  ],
];

/** Why no format read a row. `password` only serves to notice swapped arguments. */
export function explainForeign(text: string, password?: unknown): string {
  const start = password instanceof Uint8Array ? toLatin1(password.subarray(0, 99)) : password;
  if (typeof start === 'string' && /\$argon2(id|i|d)\$[vm]=/.test(start.slice(0, 99)))
    return 'the password looks like a stored hash; the arguments are (stored, password)';
  if (/^[!*]/.test(text)) return 'it marks an account with no password';
  const explanation = explanations().find(([pattern]) => pattern.test(withoutPrefix(text)));
  return explanation?.[1] ?? 'it does not begin with $argon2id$, $argon2i$ or $argon2d$';
}

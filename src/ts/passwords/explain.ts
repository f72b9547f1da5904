// Says why no format read a row, by what other software and common damage make a row look like.
// No explanation quotes the text: with two arguments swapped, it would be a password.
import { toLatin1 } from '../common/latin1.js';
import type { PasswordFormat, Refuse } from './format.js';
import { meansNoPassword, refuserOf, withoutPrefix } from './stored-forms.js';

/** Rows that look alike. `readers` are the exports that read them, each with the name of a format that it gives. */
interface Family {
  readonly pattern: RegExp;
  readonly what: string;
  readonly readers: Readonly<Record<string, string>>;
}

const FAMILIES: readonly Family[] = [
  {
    pattern: /^(\{[\w-]+\}|\$wp)?\$2[abxy]\$|^[${]?bcrypt/i,
    what: 'a bcrypt hash',
    readers: { bcryptFormats: 'bcrypt' },
  },
  {
    pattern: /^(\{[\w-]+\})?\$(7|[\da-f]{5,6})\$|^[${]?scrypt[$:}@]|^s2:/i,
    what: 'an scrypt hash',
    readers: { scryptFormats: 'phc-scrypt' },
  },
  {
    pattern: /^[${]?pbkdf2|^AQAAAA|^A[A-P].{64}==$/i,
    what: 'a PBKDF2 hash',
    readers: { pbkdf2Formats: 'phc-pbkdf2' },
  },
  {
    pattern: /^(\{[\w-]+\})?\$([156PH]|apr1)\$/,
    what: 'a Unix crypt hash',
    readers: { cryptFormats: 'md5-crypt' },
  },
  {
    pattern: /^[\w+/=-]{8,}:[\w+/=-]{22,}$|^\S+:[\da-f]{32,}$/i,
    what: 'a salt and a hash',
    readers: {
      'betterAuthFormat()': 'better-auth',
      'luciaFormat()': 'lucia',
      'scryptHexFormat()': 'scrypt-hex',
      'pbkdf2HexFormat()': 'pbkdf2-hex',
      'digestFormat({ hash, salt })': 'digest',
      'firebaseFormat()': 'firebase',
    },
  },
  {
    pattern: /^\{s?(md5|sha\d*)\}|^(md5|sha\d+)\$/i,
    what: 'a single digest',
    readers: { digestFormats: 'ldap-digest' },
  },
  {
    pattern: /^\{.*"secretData"/s,
    what: "Keycloak's",
    readers: { 'keycloakFormat()': 'keycloak' },
  },
];

const OTHER_CAUSES: readonly (readonly [RegExp, string])[] = [
  [/^\*[\da-f]{40}$/i, "it is a hash of MySQL's PASSWORD(), which no format reads"],
  [/^\$hashlanes-wrapped/, 'it is wrapped, which only createPasswords reads'],
  [/^["']/, 'it is wrapped in quotes'],
  [/^\$\$argon2/, 'its $ signs are doubled, as for a Compose file'],
  [/^\\\$argon2/, 'its $ signs are escaped with backslashes'],
  [/^%24argon2/, 'it is percent-encoded'],
  [/^=\d+[=,]/, 'its $ signs were expanded, as by a shell or a .env file'],
  [/^(\xff\xfe|\xfe\xff|\ufffd{2})?\0?\W\0\w\0/, 'it is in UTF-16'],
  [/^(\\x|0x)?24(61|32)[\da-f]+$/i, 'it is in hexadecimal, as a bytea or binary column is printed'],
  [/^\$ARGON2/, 'it was turned to upper case, which cannot be undone'],
  [/^(\{[\w-]+\})?\$g?y\$/, 'it is a yescrypt hash, which no format reads'],
  [/^U?\$S\$/, "it is Drupal's $S$, which no format reads"],
  [
    /^[\da-f]{32,}$/i,
    'it may be a bare digest; pass digestFormat({ hash }) of hashlanes/formats, with no salt',
  ],
  [
    /^(\{[\w-]+\})?\$(s[01]?|2)\$|^\{noop|^[\w./]{13}$/i,
    'no format reads it; it may be DES, or a password in the clear',
  ],
];

function adviseReaders({ what, readers }: Family, formats: readonly PasswordFormat[]): string {
  // Without a salt, `digestFormat` has the same name, and reads no row of a family.
  const enabled = formats.filter(({ name, hasFreeSalt }) => name !== 'digest' || hasFreeSalt);
  const missing = Object.keys(readers).filter((reader) =>
    enabled.every(({ name }) => name !== readers[reader]),
  );
  return missing.length > 0
    ? `it is ${what}, not Argon2; pass ${missing.join(' or ')} of hashlanes/formats`
    : `it looks like ${what}, but is in a form that none of the enabled formats reads`;
}

/** `formats` are those that are enabled. */
export function explainUnread(text: string, formats: readonly PasswordFormat[] = []): string {
  if (text === '') return 'it is empty';
  if (meansNoPassword(text, formats)) return 'it marks an account with no password';
  const inner = withoutPrefix(text);
  const family = FAMILIES.find(({ pattern }) => pattern.test(inner));
  if (family) return adviseReaders(family, formats);
  const [, cause] = OTHER_CAUSES.find(([pattern]) => pattern.test(inner)) ?? [];
  if (cause) return cause;
  return formats.length > 0
    ? 'it is not Argon2, and none of the enabled formats reads it'
    : 'it does not begin with $argon2id$, $argon2i$ or $argon2d$';
}

/** No row is shorter than md5-crypt without a salt, and its start is enough to recognise any. */
const [SHORTEST_ROW, LONGEST_START] = [26, 200];

function looksLikeRow(password: unknown): boolean {
  const start =
    password instanceof Uint8Array ? toLatin1(password.subarray(0, LONGEST_START)) : password;
  if (typeof start !== 'string' || start.length < SHORTEST_ROW) return false;
  const text = start.slice(0, LONGEST_START).trim();
  return /\$argon2(id|i|d)\$[vm]=/.test(text) || FAMILIES.some(({ pattern }) => pattern.test(text));
}

/** The `Refuse` of a login. Users of bcrypt's packages are used to the other order of arguments. */
export function loginRefuserOf(call: string, password: unknown): Refuse {
  const swapped = 'the password looks like a stored hash; the arguments are (stored, password)';
  return (why) => refuserOf(call)(looksLikeRow(password) ? swapped : why);
}

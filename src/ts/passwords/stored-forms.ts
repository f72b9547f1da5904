// What surrounds a PHC string where other software stored it, and what gets stored in its place.
// No explanation quotes the text: with two arguments swapped, it would be a password.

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

/** The PHC string inside a stored hash. Text that is wrapped in no known way stays as it is. */
export function unwrap(stored: string): string {
  const text = trimPadding(stored);
  const scheme = SCHEME_PREFIX.exec(text);
  if (!scheme) return text.replace(DJANGO_PREFIX, '');

  const inner = text.slice(scheme[0].length);
  try {
    return scheme[1] ? trimPadding(atob(inner)) : inner;
  } catch {
    return inner;
  }
}

const EXPLANATIONS: readonly (readonly [RegExp, string])[] = [
  [/^$/, 'it is empty'],
  [
    /^(\{[\w-]+\})?\$2[abxy]?\$|^\{bcrypt\}|^bcrypt(_sha256)?\$|^\$bcrypt/i,
    'it is a bcrypt hash, not Argon2',
  ],
  [/^(\{[\w-]+\})?\$(7|s0|s1)\$|^[${]?scrypt[$:}@]/i, 'it is an scrypt hash, not Argon2'],
  [/^[${]?pbkdf2/i, 'it is a PBKDF2 hash, not Argon2'],
  [/^(\{[\w-]+\})?\$(1|5|6|y|gy)\$/, 'it is a Unix crypt hash, not Argon2'],
  [/^["']/, 'it is wrapped in quotes'],
  [/^\$\$argon2/, 'its $ signs are doubled, as for a Compose file'],
  [/^\\\$argon2/, 'its $ signs are escaped with backslashes'],
  [/^%24argon2/, 'it is percent-encoded'],
  [/^=\d+[=,]/, 'its $ signs were expanded, as by a shell or a .env file'],
  [/^(\xff\xfe|\xfe\xff|\ufffd{2})?\0?\W\0\w\0/, 'it is in UTF-16; decode it as such'],
  [
    /^(\\x|0x)?24(61|32)[\da-f]+$/i,
    'it is in hexadecimal, as a bytea or binary column is printed; decode it',
  ],
  [/^\$ARGON2/, 'it was turned to upper case, which cannot be undone'],
];

/** Why unwrapped text does not begin like an Argon2 hash. */
export function explainForeign(text: string, password: unknown): string {
  if (typeof password === 'string' && /^\$argon2(id|i|d)\$/.test(unwrap(password.slice(0, 200))))
    return 'the password looks like a stored hash; the arguments are (stored, password)';
  const explanation = EXPLANATIONS.find(([pattern]) => pattern.test(text));
  return explanation?.[1] ?? 'it does not begin with $argon2id$, $argon2i$ or $argon2d$';
}

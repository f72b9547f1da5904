// Says why no format read a row, by what other software and common damage make a row look like.
// No explanation quotes the text: with two arguments swapped, it would be a password.
import { toLatin1 } from '../../common/latin1.js';
import type { PasswordFormat, Refuse } from './format-types.js';
import { FAMILIES, type Family, OTHER_CAUSES } from './known-rows.js';
import { meansNoPassword, refuserOf, withoutPrefix } from './row-text.js';

/** No enabled format took the row for its own, so any that would read it is not enabled. */
function adviseReaders({ what, readers }: Family, text: string): string {
  const names = Object.keys(readers).filter((name) =>
    readers[name]?.some((form) => form.test(text)),
  );
  return names.length > 0
    ? `it is ${what}, not Argon2; pass ${names.join(' or ')} of hashlanes/formats`
    : `it looks like ${what}, but is in a form that none of the formats reads`;
}

/** `formats` are those that are enabled. */
export function explainUnread(text: string, formats: readonly PasswordFormat[] = []): string {
  if (text === '') return 'it is empty';
  if (meansNoPassword(text, formats)) return 'it marks an account with no password';
  const inner = withoutPrefix(text);
  const family = FAMILIES.find(({ pattern }) => pattern.test(inner));
  if (family) return adviseReaders(family, inner);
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

// A stored value as text, before any format reads it: its padding, and the marks for "no password".
import { viewOf } from '../../common/bytes.js';
import { HashlanesError } from '../../common/errors.js';
import { fromHex } from '../../common/hex.js';
import { toLatin1 } from '../../common/latin1.js';
import { decodeText } from '../../common/text.js';
import type { PasswordFormat, Refuse } from './format-types.js';

export const MAX_STORED_LENGTH = 4096;

/** Ends the reason for refusing a row that is too short, and no other. */
export const CUT_OFF = '; it may have been cut off';

/** White space from files and CHAR columns, and NULs from libsodium's fixed-size buffer. */
export function trimPadding(text: string): string {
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

/** A stored hash as text, whether it was given as that or as bytes. */
export function textOfRow(call: string, stored: unknown): string {
  if (typeof stored === 'string') return stored;
  const bytes = viewOf(call, 'the stored hash', stored);
  const encoding = bytes.includes(0) ? 'UTF-16' : 'another encoding';
  return decodeText(bytes) ?? refuserOf(call)(`it is in ${encoding}, and not in UTF-8`);
}

/** A stored hash as text, without the padding around it. */
export function cleanRow(call: string, stored: unknown, maxLength = MAX_STORED_LENGTH): string {
  const given = typeof stored === 'string' ? stored : viewOf(call, 'the stored hash', stored);
  if (given.length > maxLength) refuserOf(call)(`it is longer than ${maxLength} characters`);
  return trimPadding(textOfRow(call, given));
}

/** Dovecot can write a whole crypt or Argon2 string in base64 or hex, as in `{MD5-CRYPT.B64}`. */
export function withoutEncoding(text: string): string {
  const [, scheme, isHex, encoded = ''] =
    /^\{([\w-]+)\.(?:(hex)|b64|base64)\}(.*)$/is.exec(text) ?? [];
  if (!scheme) return text;
  try {
    const inner = trimPadding(isHex ? toLatin1(fromHex(encoded)) : atob(encoded));
    // The bytes of a bare digest never look like this. Its own format decodes those.
    return /^\$\w+\$[!-~]{20,}$/.test(inner) ? `{${scheme}}${inner}` : text;
  } catch {
    return text;
  }
}

/** The prefixes of Spring Security, OpenLDAP and Dovecot, and that of Django. */
const ARGON2_PREFIX = /^\{argon2(id|i|d)?(@[\w.-]+|\.b64|\.base64)?\}/i;
const DJANGO_PREFIX = /^argon2(?=\$argon2)/;

/** The PHC string inside a row. One that has no known prefix stays as it is. */
export const withoutPrefix = (text: string) =>
  withoutEncoding(text).replace(DJANGO_PREFIX, '').replace(ARGON2_PREFIX, '');

function isReadBy(format: PasswordFormat, text: string): boolean {
  try {
    return format.read(text, refuserOf(format.name)) !== undefined;
  } catch {
    return false;
  }
}

/**
 * Whether the row marks an account that has no password, as Django and /etc/shadow do, and LDAP after
 * its prefix. MySQL's hashes begin with a star too.
 */
export function meansNoPassword(text: string, formats: readonly PasswordFormat[] = []): boolean {
  if (!/^(\{crypt\})?($|!|\*(?![\da-f]{40}$))/i.test(text)) return false;
  // If a row that is read was locked after all, the mark counts as part of its salt, so no password matches.
  return !formats.some((format) => format.hasFreeSalt && isReadBy(format, text));
}

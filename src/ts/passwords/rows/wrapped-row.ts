// An older row whose digest has been hashed with Argon2id. docs/reference/stored-formats.md has the format:
//   $hashlanes-wrapped$v=1$<the older row with zeros for its digest, in base64>$argon2id$...
import { encodeUnpaddedBase64 } from '../../common/base64.js';
import { decodeText, encodeText } from '../../common/text.js';
import { type PasswordHash, parseArgon2 } from './argon2-row.js';
import type { Refuse } from './format-types.js';
import { parseBytes } from './phc-fields.js';
import { CUT_OFF } from './row-text.js';

const PREFIX = '$hashlanes-wrapped$';
const VERSION = 'v=1';

export function writeWrapped(blank: string, argon2Row: string): string {
  return `${PREFIX}${VERSION}$${encodeUnpaddedBase64(encodeText(blank))}${argon2Row}`;
}

/** Undefined if the row is not a wrapped one. */
export function parseWrapped(
  row: string,
  refuse: Refuse,
): { blank: string; outer: PasswordHash } | undefined {
  if (!row.startsWith(PREFIX)) return undefined;
  const [version, blank = '', ...argon2Row] = row.slice(PREFIX.length).split('$');
  if (version !== VERSION) refuse('it is wrapped in a version that this release does not know');
  const outer = parseArgon2(['', ...argon2Row].join('$'), refuse);
  if (!outer) return refuse(`it ends before its Argon2 hash${CUT_OFF}`);
  return {
    blank:
      decodeText(parseBytes('older row', blank, 1, refuse)) ?? refuse('its older row is damaged'),
    outer,
  };
}

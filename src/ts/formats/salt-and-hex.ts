// The usual home-made row: a salt, which is hashed as text, and a digest in hex, joined by a colon.
import type { PasswordFormat, Refuse } from '../passwords/rows/format-types.js';
import { decodeEnd, type SizedScheme } from './define-format.js';
import { HEX } from './encodings.js';

/** The option of the formats whose rows are a salt and a hash, joined by a colon. */
export interface OrderOption {
  /**
   * Which half of a row comes first. Default: `'salt:hash'`. But without this option, `wrap` refuses a
   * row of which either half could be the digest, since wrapping the wrong half cannot be undone.
   */
  order?: 'salt:hash' | 'hash:salt' | undefined;
}

// Twenty digits tell a digest from another field, and leave room for the error that it was cut off.
const SALT_FIRST = /^(?<salt>.+):(?<hex>[\da-f]{20,})$/i;
// Magento's `<hash>:<salt>:<version>` is left out. Its version would pass for the end of the salt.
const HASH_FIRST = /^(?<hex>[\da-f]{20,}):(?!\w+:\d[\d_:]*$)(?<salt>.*)$/i;

const NAME_THE_ORDER = "give the format order: 'salt:hash' or 'hash:salt'";

export function saltAndHexFormat(
  call: string,
  name: string,
  order: unknown,
  schemeOf: (salt: string, length: number, refuse: Refuse) => SizedScheme,
): PasswordFormat {
  if (order !== undefined && order !== 'salt:hash' && order !== 'hash:salt')
    throw new TypeError(`${call}: order must be 'salt:hash', 'hash:salt' or left out`);
  const isHashFirst = order === 'hash:salt';

  function read(row: string, refuse: Refuse) {
    const { salt, hex } = (isHashFirst ? HASH_FIRST : SALT_FIRST).exec(row)?.groups ?? {};
    if (salt === undefined || hex === undefined) return undefined;
    const { digestLength, ...scheme } = schemeOf(salt, hex.length >> 1, refuse);
    // Where a digest may have any length, a salt that is shorter than it is taken for a salt.
    const fitsDigest = digestLength ? salt.length === 2 * digestLength : salt.length >= hex.length;
    const mayBeDigest = fitsDigest && !/[^\da-f]/i.test(salt);
    if (digestLength && hex.length !== 2 * digestLength) {
      if (mayBeDigest) refuse(`only its other half is as long as the digest; ${NAME_THE_ORDER}`);
      if (isHashFirst) refuse(`its hash has ${hex.length} digits and not ${2 * digestLength}`);
    }
    const zeros = HEX.zero.repeat(hex.length);
    return {
      ...scheme,
      digest: isHashFirst
        ? HEX.decode('hash', hex, refuse)
        : decodeEnd(HEX, hex, digestLength, refuse),
      blank: isHashFirst ? `${zeros}:${salt}` : `${salt}:${zeros}`,
      whyAmbiguous:
        mayBeDigest && !order ? `either half could be its digest; ${NAME_THE_ORDER}` : undefined,
    };
  }
  return Object.freeze({ name, hasFreeSalt: !isHashFirst, read });
}

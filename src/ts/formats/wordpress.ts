// What WordPress does to a password before it hashes it.
import { areEqual, wipe } from '../common/bytes.js';

/** What PHP's `trim` removes: space, tab, LF, CR, VT and NUL. */
const WHITE_SPACE = [0x20, 9, 10, 13, 11, 0];
const [DOUBLE_QUOTE, QUOTE, BACKSLASH] = [0x22, 0x27, 0x5c];

/** Gives a view of the password. */
export function trim(password: Uint8Array): Uint8Array {
  const isKept = (byte: number) => !WHITE_SPACE.includes(byte);
  return password.subarray(password.findIndex(isKept), password.findLastIndex(isKept) + 1);
}

function addSlashes(password: Uint8Array): Uint8Array {
  const slashed = new Uint8Array(new ArrayBuffer(2 * password.length));
  let length = 0;
  for (const byte of password) {
    if (byte === QUOTE || byte === DOUBLE_QUOTE || byte === BACKSLASH)
      slashed[length++] = BACKSLASH;
    slashed[length++] = byte;
  }
  return slashed.subarray(0, length);
}

/** WordPress's web forms put a backslash before each quote and backslash. Scripts and imports do not. */
export function slashedVariants(password: Uint8Array): Uint8Array[] {
  const trimmed = trim(password);
  const slashed = addSlashes(trimmed);
  if (!areEqual(slashed, trimmed)) return [slashed];
  wipe(slashed);
  return [];
}

/** For rows that other systems write too, which do not trim. */
export function trimmedAndSlashedVariants(password: Uint8Array): Uint8Array[] {
  const trimmed = trim(password);
  return [...(trimmed.length < password.length ? [trimmed] : []), ...slashedVariants(password)];
}

/** A backslash may be one that a web form added, and so be no part of the real password. */
export const mayBeSlashed = (password: Uint8Array) => password.includes(BACKSLASH);

import type { Bytes } from '../common/bytes.js';
import { HashlanesError } from '../common/errors.js';

export const SALT_LENGTH = 16;

export function randomSalt(call: string): Bytes {
  if (globalThis.crypto) return crypto.getRandomValues(new Uint8Array(SALT_LENGTH));
  throw new HashlanesError(
    'CRYPTO_UNAVAILABLE',
    `${call}: a salt needs crypto.getRandomValues, and this runtime has no global crypto`,
  );
}

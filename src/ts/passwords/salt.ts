import { whyWasmIsUnavailable } from '#platform';
import type { Bytes } from '../common/bytes.js';
import { HashlanesError } from '../common/errors.js';

const SALT_LENGTH = 16;

export function randomSalt(call: string): Bytes {
  if (globalThis.crypto) return crypto.getRandomValues(new Uint8Array(SALT_LENGTH));
  const reason = whyWasmIsUnavailable() ?? 'this runtime has no crypto';
  throw new HashlanesError('WASM_UNAVAILABLE', `${call}: ${reason}`);
}

import type { Bytes } from '../../common/bytes.js';
import type { Pbkdf2Request } from '../types.js';

/** PBKDF2 by Web Crypto. It rejects where there is none, as on a page that is not served over HTTPS. */
export async function subtlePbkdf2({
  name,
  password,
  salt,
  iterations,
  outputLength,
}: Pbkdf2Request): Promise<Bytes> {
  const key = await crypto.subtle.importKey('raw', password, 'PBKDF2', false, ['deriveBits']);
  const algorithm = { name: 'PBKDF2', hash: name, salt, iterations };
  return new Uint8Array(await crypto.subtle.deriveBits(algorithm, key, 8 * outputLength));
}

// The part to copy: several digests of a file of any size, from one reading.
import { hashFile, toHex } from 'hashlanes';

/**
 * Turns `{ 'SHA-256': sha256, MD5: md5 }` into `{ 'SHA-256': 'e3b0…', MD5: 'd41d…' }`.
 * `controls` is hashlanes' `{ signal, onProgress }`, and may be left out.
 */
export async function digestsOf(file, hashes, controls) {
  const digests = await hashFile(Object.values(hashes), file, controls);
  return Object.fromEntries(Object.keys(hashes).map((name, i) => [name, toHex(digests[i])]));
}

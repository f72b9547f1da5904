// The part to copy: several digests of each of many files, of any size, from one reading.
import { hashFiles, toHex } from 'hashlanes';

/**
 * Yields `{ file, digests }` or `{ file, error }` for each file, in order. For the hashes
 * `{ 'SHA-256': sha256, MD5: md5 }`, the digests are `{ 'SHA-256': 'e3b0…', MD5: 'd41d…' }`.
 * `controls` is hashlanes' `{ signal, onProgress }`, and may be left out.
 */
export async function* digestsOf(files, hashes, controls) {
  const names = Object.keys(hashes);
  for await (const { file, digests, error } of hashFiles(Object.values(hashes), files, controls)) {
    if (error) yield { file, error };
    else
      yield {
        file,
        digests: Object.fromEntries(names.map((name, i) => [name, toHex(digests[i])])),
      };
  }
}

// The pool's jobs other than Argon2. It takes the path of a file, and the size of its parts.
import { argv } from 'node:process';
import {
  blake3,
  configure,
  hashFile,
  hashParts,
  md5,
  runtimeInfo,
  scrypt,
  sha256,
  toHex,
} from 'hashlanes';

const [path, partSize] = argv.slice(2);
configure({ threads: 2 });

const parts = [];
for await (const { digests } of hashParts(sha256, path, { partSize: Number(partSize) }))
  parts.push(toHex(digests));

console.log(
  JSON.stringify({
    blake3: toHex(await hashFile(blake3, path)),
    several: (await hashFile([md5, sha256], path)).map(toHex),
    parts,
    scrypt: toHex(await scrypt('pässword', 'salt', { N: 4096, r: 8, p: 4 })),
    mode: (await runtimeInfo()).mode,
  }),
);

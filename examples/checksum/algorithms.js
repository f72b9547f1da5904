// The hashes on offer, and the names that other tools give them.
import * as production from 'hashlanes';
import * as research from 'hashlanes/research';

/** TupleHash takes a list of inputs, which a file is not. */
const HASHES = Object.values({ ...production, ...research }).filter(
  ({ name, blockLength }) => blockLength && !name.startsWith('tuplehash'),
);
const ALIASES = new Map([
  ['rmd160', 'ripemd160'],
  ['xxh3', 'xxh364'],
  ['xxh128', 'xxh3128'],
]);

/** The MACs are left out, because they need a key. */
export const NAMES = HASHES.map(({ name }) => name)
  .filter((name) => !name.includes('mac'))
  .sort();

const plain = (name) =>
  name
    .toLowerCase()
    .replace(/^sha2-/, 'sha')
    .replace(/[-_/]/g, '')
    .replace('ø', 'oe');

/** By any spelling: sha512_256, SHA512/256 or SHA2-512/256. BLAKE2b-256 also gives a length. */
export function findAlgorithm(spelling) {
  const [, name = spelling, bits] = /^(blake2[bs])-(\d+)$/i.exec(spelling) ?? [];
  const wanted = ALIASES.get(plain(name)) ?? plain(name);
  const hash = HASHES.find((candidate) => plain(candidate.name) === wanted);
  return hash && { hash, outputLength: bits && bits / 8 };
}

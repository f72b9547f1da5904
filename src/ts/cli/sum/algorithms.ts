// The hashes on offer, and the names that other tools give them.
import * as production from '../../index.js';

export type AnyHash = production.Hash<{
  outputLength?: number | undefined;
  key?: Uint8Array | undefined;
}>;

export interface Algorithm {
  readonly hash: AnyHash;
  /** If its name gives one. */
  readonly outputLength?: number | undefined;
}

/** A hash with its options. */
export interface Method {
  readonly hash: AnyHash;
  readonly options: Parameters<AnyHash['create']>[0];
  /** The length of its digests in hex. */
  readonly digits: number;
}

/** What the user gave for the hash's options. */
export interface Given {
  readonly length: number | undefined;
  readonly key: Uint8Array | undefined;
}

/** TupleHash takes a list of inputs, which a file is not. */
const hashesOf = (exports: object) =>
  (Object.values(exports) as AnyHash[]).filter(
    ({ name, blockLength }) => blockLength && !name.startsWith('tuplehash'),
  );

/** Loaded only when needed, since its tables take a while. */
const researchHashes = async () => hashesOf(await import('../../research.js'));

/** The MACs are left out, because they need a key. */
export async function algorithmNames(): Promise<string[]> {
  const names = [...hashesOf(production), ...(await researchHashes())].map(({ name }) => name);
  return names.filter((name) => !name.includes('mac')).sort();
}

const ALIASES = new Map([
  ['rmd160', 'ripemd160'],
  ['xxh3', 'xxh364'],
  ['xxh128', 'xxh3128'],
]);

const plain = (name: string) =>
  name
    .toLowerCase()
    .replace(/^sha2-/, 'sha')
    .replace(/[-_/]/g, '')
    .replace('ø', 'oe');

/** By any spelling: sha512_256, SHA512/256 or SHA2-512/256. BLAKE2b-256 also gives a length. */
export async function findAlgorithm(spelling: string): Promise<Algorithm | undefined> {
  const [, name = spelling, bits] = /^(blake2[bs])-(\d+)$/i.exec(spelling) ?? [];
  const wanted = ALIASES.get(plain(name)) ?? plain(name);
  const isWanted = (hash: AnyHash) => plain(hash.name) === wanted;
  const hash = hashesOf(production).find(isWanted) ?? (await researchHashes()).find(isWanted);
  return hash && { hash, outputLength: bits ? Number(bits) / 8 : undefined };
}

/** It throws if the hash and the options do not suit each other. */
export function methodOf({ hash, outputLength }: Algorithm, { length, key }: Given): Method {
  if (outputLength && length && outputLength !== length)
    throw new Error(`the algorithm's name means ${outputLength} bytes, but --length is ${length}`);
  const options = { outputLength: outputLength ?? length, key };
  return { hash, options, digits: 2 * hash('', options).length };
}

/** The name in a line of `--tag`, as coreutils writes it. */
export function tagOf({ hash, digits }: Method): string {
  const [, letter] = /^blake2([bs])$/.exec(hash.name) ?? [];
  if (!letter) return hash.name.toUpperCase().replace('_', '-');
  return `BLAKE2${letter}${digits === 2 * hash.outputLength ? '' : `-${4 * digits}`}`;
}

// The hashes on offer, and the names that other tools give them.
import { messageOf } from '../../common/errors.js';
import * as production from '../../index.js';

type AnyHash = production.Hash<{
  outputLength?: number | undefined;
  key?: Uint8Array | undefined;
}>;

export interface Algorithm {
  readonly hash: AnyHash;
  /** The length that the algorithm's name gives, as BLAKE2b-256 does. */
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

/** Throws if the hash and the options do not suit each other. */
export function methodOf({ hash, outputLength }: Algorithm, { length, key }: Given): Method {
  if (outputLength && length && outputLength !== length)
    throw new Error(`the algorithm's name means ${outputLength} bytes, but --length is ${length}`);
  const options = { outputLength: outputLength ?? length, key };
  return { hash, options, digits: 2 * hash('', options).length };
}

export interface Choice extends Given {
  readonly algorithm: Algorithm;
  /** Whether the user named the algorithm. */
  readonly isChosen: boolean;
}

/** The least of an extendable output that a line may give without --length. */
const MIN_XOF_BYTES = 16;

/** Finds how to check a digest. Lines in a row that are alike get the same `Method`, and so share batches. */
export class MethodFinder {
  readonly #choice: Choice;
  #last: { key: string; method: Promise<Method | string> } | undefined;

  constructor(choice: Choice) {
    this.#choice = choice;
  }

  /** A string is the rest of a sentence about the digest's flaw. */
  find(tag: string | undefined, digits: number): Promise<Method | string> {
    const key = `${tag} ${digits}`;
    if (this.#last?.key !== key) this.#last = { key, method: this.#findAnew(tag, digits) };
    return this.#last.method;
  }

  async #findAnew(tag: string | undefined, digits: number): Promise<Method | string> {
    const { algorithm, isChosen, length } = this.#choice;
    const named = tag ? await findAlgorithm(tag) : algorithm;
    if (!named) return `is by ${tag}, which is not among the algorithms of --help`;
    const { name } = named.hash;
    // A list must not get a weaker hash past someone who asked for a certain one.
    if (isChosen && named.hash !== algorithm.hash)
      return `is by ${name}, but --algorithm is ${algorithm.hash.name}`;
    // Tools differ in how much of SHAKE they print, and their tags do not say.
    const outputLength = Math.floor(digits / 2);
    const isFree = tag?.match(/^shake/i) && !length && outputLength >= MIN_XOF_BYTES;
    try {
      const method = methodOf(isFree ? { ...named, outputLength } : named, this.#choice);
      if (digits === method.digits) return method;
      const advice = tag ? '' : '; see --algorithm and --length';
      return `has ${digits} digits, but ${name} gives ${method.digits}${advice}`;
    } catch (error) {
      return `cannot be checked: ${messageOf(error)}`;
    }
  }
}

const XXHSUM_TAGS: Record<string, string> = { xxh3_64: 'XXH3', xxh3_128: 'XXH128' };

/** The name in a line of `--tag`, as coreutils or xxhsum writes it. */
export function tagOf({ hash, digits }: Method): string {
  const [, letter] = /^blake2([bs])$/.exec(hash.name) ?? [];
  if (!letter) return XXHSUM_TAGS[hash.name] ?? hash.name.toUpperCase().replace('_', '-');
  return `BLAKE2${letter}${digits === 2 * hash.outputLength ? '' : `-${4 * digits}`}`;
}

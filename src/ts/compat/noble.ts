// `hashlanes/compat/noble`: this library's hashes, in the shape that @noble/hashes and @noble/curves take.
import { refuseAllButIndex, refuseExtra } from '../common/arguments.js';
import { type Bytes, wipe } from '../common/bytes.js';
import { HashlanesError } from '../common/errors.js';
import { messageSpecOf } from '../hashes/define.js';
import { CheckedHasher } from '../hashes/hasher.js';
import type { Hash, Hasher, OptionsArgument } from '../hashes/types.js';

export type { Bytes, Input } from '../common/bytes.js';
export type { DigestEncoding, Hash, Hasher, NoOptions, OptionsArgument } from '../hashes/types.js';

/** A hash in progress, as noble's `Hash`. */
export interface NobleHasher {
  /** The length of a block in bytes. */
  blockLen: number;
  /** The length of the digest in bytes. */
  outputLen: number;
  /** Always `false`: the adapter has no extendable output. */
  canXOF: boolean;
  /** Hashes more input. */
  update(input: Uint8Array): this;
  /** Finishes the hasher, and writes the digest to the start of `output`. */
  digestInto(output: Uint8Array): void;
  /** Finishes the hasher, and returns the digest. */
  digest(): Bytes;
  /** Wipes the state. The hasher cannot be used afterwards. */
  destroy(): void;
  /** Copies the state into `to`, or into a new hasher. noble's HMAC calls this. */
  _cloneInto(to?: NobleHasher): NobleHasher;
  /** Returns an independent hasher in the same state. */
  clone(): NobleHasher;
}

/** A hash function, as noble's `CHash`. */
export interface NobleHash {
  /** Hashes one message. */
  (input: Uint8Array): Bytes;
  /** The length of the digest in bytes. */
  outputLen: number;
  /** The length of a block in bytes. */
  blockLen: number;
  /** Always `false`: the adapter has no extendable output. */
  canXOF: boolean;
  /** Starts a hasher. */
  create(): NobleHasher;
}

class Adapter implements NobleHasher {
  blockLen: number;
  outputLen: number;
  canXOF = false;
  /** Undefined once it is destroyed or has given its digest. */
  #hasher: Hasher | undefined;

  constructor(hasher: Hasher, blockLen: number, outputLen: number) {
    this.#hasher = hasher;
    this.blockLen = blockLen;
    this.outputLen = outputLen;
  }

  get #open(): Hasher {
    if (this.#hasher) return this.#hasher;
    throw new HashlanesError('INVALID_STATE', 'toNoble: the hasher is finished or destroyed');
  }

  update(input: Uint8Array): this {
    this.#open.update(input);
    return this;
  }

  digestInto(output: Uint8Array): void {
    if (output.length < this.outputLen)
      throw new RangeError(
        `digestInto: output must be at least ${this.outputLen} bytes long, got ${output.length}`,
      );
    const digest = this.digest();
    output.set(digest);
    wipe(digest);
  }

  digest(): Bytes {
    const digest = this.#open.digest();
    this.#hasher = undefined;
    return digest;
  }

  destroy(): void {
    if (this.#hasher instanceof CheckedHasher)
      CheckedHasher.lend(this.#hasher, 'destroy').engine.wipe();
    this.#hasher = undefined;
  }

  /** noble goes on with the object that it passed, so that one takes the copy. */
  _cloneInto(to?: NobleHasher): NobleHasher {
    const copy = this.#open.clone();
    if (!(to instanceof Adapter)) return new Adapter(copy, this.blockLen, this.outputLen);
    to.destroy();
    to.#hasher = copy;
    return Object.assign(to, { blockLen: this.blockLen, outputLen: this.outputLen });
  }

  clone(): NobleHasher {
    return this._cloneInto();
  }
}

/**
 * A hash for noble's `hmac`, `hkdf` and `pbkdf2`, and for @noble/curves. `options` are the hash's,
 * and hold for every use of the result.
 *
 * @example
 * hkdf(toNoble(sha256), key, salt, info, 32);
 */
export function toNoble<Options>(
  hash: Hash<Options>,
  ...options: OptionsArgument<NoInfer<Options>>
): NobleHash {
  const blockLen = messageSpecOf('toNoble', hash).blockLength;
  const blank = hash.create(...options);
  const outputLen = blank.clone().digest().length;
  function once(input: Uint8Array, extra?: unknown): Bytes {
    refuseAllButIndex(hash.name, extra);
    return options[0] === undefined ? (hash as Hash)(input) : blank.clone().update(input).digest();
  }
  function create(extra?: unknown): NobleHasher {
    refuseExtra(`${hash.name}.create`, extra);
    return new Adapter(blank.clone(), blockLen, outputLen);
  }
  return Object.freeze(Object.assign(once, { outputLen, blockLen, canXOF: false, create }));
}

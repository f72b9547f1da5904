// `hashlanes/compat/noble`: this library's hashes, in the shape that @noble/hashes and @noble/curves take.
import { type Bytes, wipe } from '../common/bytes.js';
import { HashlanesError } from '../common/errors.js';
import { readInteger, readOptions } from '../common/options.js';
import { MAX_LENGTH } from '../hash-driver/facts.js';
import { messageSpecOf } from '../hashers/define-hash.js';
import { CheckedHasher } from '../hashers/hasher.js';
import type { Hash, Hasher, OptionsArgument, XofHasher } from '../hashers/types.js';

export type { Bytes, Input } from '../common/bytes.js';
export type { DigestEncoding, Hash, Hasher, NoOptions, OptionsArgument } from '../hashers/types.js';

/** A hash in progress, as noble's `Hash`. */
export interface NobleHasher {
  /** The length of a block in bytes. */
  blockLen: number;
  /** The length of the digest in bytes. */
  outputLen: number;
  /** Whether the hash has extendable output. */
  canXOF: boolean;
  /** Hashes more input. */
  update(input: Uint8Array): this;
  /** For extendable output: ends the input, and gives the next bytes of output. */
  xof(length: number): Bytes;
  /** The same, into `output`. */
  xofInto(output: Uint8Array): Uint8Array;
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

/** noble's options for one use of a hash with extendable output. */
export interface NobleXofOptions {
  /** The length of the digest in bytes. */
  dkLen?: number | undefined;
}

/** A hash function, as noble's `CHash`. */
export interface NobleHash {
  /** Hashes one message. */
  (input: Uint8Array, options?: NobleXofOptions): Bytes;
  /** The same as a callback, as in `messages.map(hash)`. */
  (input: Uint8Array): Bytes;
  /** The length of the digest in bytes. */
  outputLen: number;
  /** The length of a block in bytes. */
  blockLen: number;
  /** Whether the hash has extendable output. Only then does it take `dkLen`. */
  canXOF: boolean;
  /** Starts a hasher. */
  create(options?: NobleXofOptions): NobleHasher;
}

class Adapter implements NobleHasher {
  blockLen: number;
  outputLen: number;
  canXOF: boolean;
  /** Undefined once it is destroyed or has given its digest. */
  #hasher: Hasher | undefined;

  constructor(hasher: Hasher, blockLen: number, outputLen: number) {
    this.#hasher = hasher;
    this.blockLen = blockLen;
    this.outputLen = outputLen;
    this.canXOF = 'squeeze' in hasher;
  }

  get #open(): Hasher {
    if (this.#hasher) return this.#hasher;
    throw new HashlanesError('INVALID_STATE', 'toNoble: the hasher is finished or destroyed');
  }

  update(input: Uint8Array): this {
    this.#open.update(input);
    return this;
  }

  xof(length: number): Bytes {
    if (!this.canXOF) throw new TypeError('toNoble: this hash has no extendable output');
    return (this.#open as XofHasher).squeeze(length);
  }

  xofInto(output: Uint8Array): Uint8Array {
    const bytes = this.xof(output.length);
    output.set(bytes);
    wipe(bytes);
    return output;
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
    const digest = this.canXOF ? this.xof(this.outputLen) : this.#open.digest();
    this.destroy();
    return digest;
  }

  destroy(): void {
    if (this.#hasher instanceof CheckedHasher) CheckedHasher.wipe(this.#hasher);
    this.#hasher = undefined;
  }

  /** noble goes on with the object that it passed, so that one takes the copy. */
  _cloneInto(to?: NobleHasher): NobleHasher {
    const copy = this.#open.clone();
    if (!(to instanceof Adapter)) return new Adapter(copy, this.blockLen, this.outputLen);
    to.destroy();
    to.#hasher = copy;
    return Object.assign(to, {
      blockLen: this.blockLen,
      outputLen: this.outputLen,
      canXOF: this.canXOF,
    });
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
  const canXOF = 'squeeze' in blank;
  function create(nobleOptions?: unknown): NobleHasher {
    const call = `${hash.name}.create`;
    const { dkLen } = readOptions(call, nobleOptions, canXOF ? ['dkLen'] : [], 'options', {});
    const length =
      dkLen === undefined ? outputLen : readInteger(call, 'dkLen', dkLen, [0, MAX_LENGTH]);
    return new Adapter(blank.clone(), blockLen, length);
  }
  function once(input: Uint8Array, nobleOptions?: unknown): Bytes {
    const given = typeof nobleOptions === 'number' ? undefined : nobleOptions; // The index of `map`.
    if (given === undefined && options[0] === undefined) return (hash as Hash)(input);
    return create(given).update(input).digest();
  }
  return Object.freeze(Object.assign(once, { outputLen, blockLen, canXOF, create }));
}

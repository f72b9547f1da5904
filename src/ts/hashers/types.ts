import type { Bytes, Input } from '../common/bytes.js';

/** How `digest` can write its result as text. `base64url` has no padding. */
export type DigestEncoding = 'hex' | 'base64' | 'base64url';

/** A hash in progress. It needs no freeing, and any number may be open at once. */
export interface Hasher {
  /** How many bytes of input it has taken, including those before `save`. Resume a file here. */
  readonly bytesHashed: number;
  /** Hashes more input. Text is taken as UTF-8, and in no other encoding. */
  update(input: Input): this;
  /** Finishes the hasher and wipes its state. Any later use is `INVALID_STATE`. */
  digest(): Bytes;
  /** Finishes the hasher in the same way, and returns the digest as text. */
  digest(encoding: DigestEncoding): string;
  /** An independent hasher in the same state. */
  clone(): this;
  /**
   * The state as bytes for `restore`, in another process or a later release. They hold the latest
   * input as it is, and those of a keyed hasher are as secret as its key.
   */
  save(): Bytes;
}

/** A hasher of an extendable-output function. */
export interface XofHasher extends Hasher {
  /**
   * Ends the input and returns the next `length` bytes of output. It may be called again and again,
   * and takes the place of `digest`.
   */
  squeeze(length: number): Bytes;
}

/** The options argument, which may be left out unless an option is required. */
export type OptionsArgument<Options> =
  Record<never, never> extends Options ? [options?: Options] : [options: Options];

/** The options of a hash that has none. */
export interface NoOptions {
  /** This hash has one fixed length, so it takes no `outputLength`. */
  outputLength?: undefined;
}

/** A hash function. Calls are synchronous and need no initialisation. */
export interface Hash<Options = NoOptions, Instance extends Hasher = Hasher> {
  /** As a callback, as in `messages.map(sha256)`. */
  (input: Input, index: number, all: readonly Input[]): Bytes;
  /** Hashes one message, and returns its digest. */
  (input: Input, ...options: OptionsArgument<Options>): Bytes;
  /** The name of its export, such as `sha256`. */
  readonly name: string;
  /** The default length of a digest, in bytes. */
  readonly outputLength: number;
  /** The length of a block in bytes, as HMAC uses it. */
  readonly blockLength: number;
  /** Starts a hasher, for input that arrives in pieces. */
  create(...options: OptionsArgument<Options>): Instance;
  /** Resumes from the bytes of `save()`. Damaged or foreign state is `INVALID_STATE`. */
  restore(state: ArrayBufferLike | ArrayBufferView): Instance;
}

/** Any hash that needs no options. */
export interface PlainHash {
  /** Hashes one message, and returns its digest. */
  (input: Input): Bytes;
  /** The length of a digest in bytes. */
  readonly outputLength: number;
  /** Starts a hasher, for input that arrives in pieces. */
  create(): Hasher;
}

/** An extendable-output function: a shorter output is a prefix of a longer one. */
export type Xof<Options = LengthOptions> = Hash<Options, XofHasher>;

/** Options of a hash whose output can have several lengths. */
export interface LengthOptions {
  /** The length of the digest in bytes. Default: the hash's own `outputLength`. */
  outputLength?: number | undefined;
}

/** Options of KangarooTwelve, and part of those of its relatives. */
export interface CustomizationOptions extends LengthOptions {
  /** Makes this use of the hash unrelated to every use with another value. Default: empty. */
  customization?: Input | undefined;
}

/** Options of KMAC and HopMAC. */
export interface MacOptions extends CustomizationOptions {
  /** The secret key, of any length. Use at least 16 random bytes, or 32 for the 256 variants. */
  key: Input;
}

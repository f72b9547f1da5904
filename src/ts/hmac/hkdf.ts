// HKDF of RFC 5869, over any of the hashes.
import { refuseExtra } from '../common/arguments.js';
import { type Bytes, EMPTY, type Input, type Message, messageFrom } from '../common/bytes.js';
import { readInteger, readOptions } from '../common/options.js';
import { readConfig } from '../hash-driver/checked-options.js';
import { secureSpecOf } from '../hashers/define-hash.js';
import type { PlainHash } from '../hashers/types.js';
import { KeyedSession } from './keyed-session.js';

/** Options of `hkdfExtract`. */
export interface HkdfExtractOptions {
  /** Public, and best random. Default: empty. */
  salt?: Input | undefined;
}

/** Options of `hkdfExpand`. */
export interface HkdfExpandOptions {
  /** Names the purpose. Each value gives a key that is unrelated to the others. Default: empty. */
  info?: Input | undefined;
  /** In bytes: at most 255 times the hash's own length, which is the default. */
  outputLength?: number | undefined;
}

/** Options of `hkdf`. */
export interface HkdfOptions extends HkdfExtractOptions, HkdfExpandOptions {}

const MAX_BLOCKS = 255;

/** Section 2.2. The salt is HMAC's key. */
function extract(session: KeyedSession, salt: Message, key: Message): void {
  session.setKey(salt);
  session.compute([key]);
}

/** Section 2.3, for a session that has its key. */
function expand(session: KeyedSession, hashLength: number, info: Message, output: Bytes): void {
  const counter = new Uint8Array(1);
  for (let at = 0; at < output.length; at += hashLength) {
    counter[0] = 1 + at / hashLength;
    const previous = at > 0 ? output.subarray(at - hashLength, at) : EMPTY;
    session.compute([previous, info, counter]);
    session.readMac(output, at);
  }
}

/** The option `salt` belongs to the first half of HKDF, and `info` to the second. */
function derive(
  call: string,
  names: readonly (keyof HkdfOptions)[],
  hash: unknown,
  givenKey: unknown,
  options: unknown,
  extra: unknown,
): Bytes {
  const spec = secureSpecOf(call, hash);
  const given = readOptions(call, options, names);
  refuseExtra(call, extra);
  const {
    salt: givenSalt = EMPTY,
    info: givenInfo = EMPTY,
    outputLength = spec.outputLength,
  } = given;
  const length = readInteger(call, 'outputLength', outputLength, [
    1,
    MAX_BLOCKS * spec.outputLength,
  ]);
  const salt = messageFrom(call, 'salt', givenSalt);
  const info = messageFrom(call, 'info', givenInfo);
  const key = messageFrom(call, 'key', givenKey);
  const output = new Uint8Array(length);
  const session = new KeyedSession(spec, readConfig(call, spec, undefined));
  try {
    if (names.includes('salt')) {
      extract(session, salt, key);
      session.rekey();
    } else session.setKey(key);
    if (names.includes('info')) expand(session, spec.outputLength, info, output);
    else session.readMac(output, 0);
    return output;
  } finally {
    session.close();
  }
}

/**
 * Derives keys from a key, with HKDF (RFC 5869). It is fast, so never use it on a password.
 *
 * @example
 * const encryptionKey = hkdf(sha256, masterKey, { salt, info: 'encryption' });
 */
export function hkdf(hash: PlainHash, key: Input, options?: HkdfOptions): Bytes;
export function hkdf(hash: PlainHash, key: Input, options?: unknown, extra?: unknown): Bytes {
  return derive('hkdf', ['salt', 'info', 'outputLength'], hash, key, options, extra);
}

/** The first half of {@link hkdf}: turns any secret that is hard to guess into a uniform key. */
export function hkdfExtract(hash: PlainHash, key: Input, options?: HkdfExtractOptions): Bytes;
export function hkdfExtract(
  hash: PlainHash,
  key: Input,
  options?: unknown,
  extra?: unknown,
): Bytes {
  return derive('hkdfExtract', ['salt'], hash, key, options, extra);
}

/** The second half of {@link hkdf}, for a key that is uniform already. */
export function hkdfExpand(hash: PlainHash, key: Input, options?: HkdfExpandOptions): Bytes;
export function hkdfExpand(hash: PlainHash, key: Input, options?: unknown, extra?: unknown): Bytes {
  return derive('hkdfExpand', ['info', 'outputLength'], hash, key, options, extra);
}

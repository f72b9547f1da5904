// HKDF of RFC 5869, over any of the hashes.
import { refuseExtra } from '../common/arguments.js';
import { type Bytes, EMPTY, type Input, messageFrom, wipe } from '../common/bytes.js';
import { readInteger, readOptions } from '../common/options.js';
import { readConfig } from '../hash-driver/checked-options.js';
import type { GivenOptions } from '../hash-driver/facts.js';
import { secureSpecOf } from '../hashers/define-hash.js';
import type { PlainHash } from '../hashers/types.js';
import { macOf, withKeyBlocks } from './keyed-session.js';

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
function extract(call: string, hash: unknown, key: unknown, { salt = EMPTY }: GivenOptions): Bytes {
  const spec = secureSpecOf(call, hash);
  const config = readConfig(call, spec, undefined);
  const [checkedSalt, message] = [messageFrom(call, 'salt', salt), messageFrom(call, 'key', key)];
  return withKeyBlocks(spec, config, checkedSalt, (blocks) =>
    macOf(spec, config, blocks, [message]),
  );
}

/** Section 2.3. */
function expand(call: string, hash: unknown, key: unknown, given: GivenOptions): Bytes {
  const spec = secureSpecOf(call, hash);
  const config = readConfig(call, spec, undefined);
  const { info = EMPTY, outputLength = spec.outputLength } = given;
  const length = readInteger(call, 'outputLength', outputLength, [
    1,
    MAX_BLOCKS * spec.outputLength,
  ]);
  const [checkedInfo, checkedKey] = [
    messageFrom(call, 'info', info),
    messageFrom(call, 'key', key),
  ];
  return withKeyBlocks(spec, config, checkedKey, (blocks) => {
    const output = new Uint8Array(length);
    let block = EMPTY;
    for (let at = 0, counter = 1; at < length; at += block.length, counter++) {
      const next = macOf(spec, config, blocks, [block, checkedInfo, Uint8Array.of(counter)]);
      wipe(block);
      block = next;
      for (let i = 0; i < block.length && at + i < length; i++) output[at + i] = block[i] as number;
    }
    wipe(block);
    return output;
  });
}

function readHkdfOptions(
  call: string,
  hash: unknown,
  options: unknown,
  extra: unknown,
  names: readonly string[],
): GivenOptions {
  secureSpecOf(call, hash);
  const given = readOptions(call, options, names);
  refuseExtra(call, extra);
  return given;
}

/**
 * Derives keys from a key, with HKDF (RFC 5869). It is fast, so never use it on a password.
 *
 * @example
 * const encryptionKey = hkdf(sha256, masterKey, { salt, info: 'encryption' });
 */
export function hkdf(hash: PlainHash, key: Input, options?: HkdfOptions): Bytes;
export function hkdf(hash: PlainHash, key: Input, options?: unknown, extra?: unknown): Bytes {
  const call = 'hkdf';
  const given = readHkdfOptions(call, hash, options, extra, ['salt', 'info', 'outputLength']);
  const uniformKey = extract(call, hash, key, given);
  try {
    return expand(call, hash, uniformKey, given);
  } finally {
    wipe(uniformKey);
  }
}

/** The first half of {@link hkdf}: turns any secret that is hard to guess into a uniform key. */
export function hkdfExtract(hash: PlainHash, key: Input, options?: HkdfExtractOptions): Bytes;
export function hkdfExtract(
  hash: PlainHash,
  key: Input,
  options?: unknown,
  extra?: unknown,
): Bytes {
  const call = 'hkdfExtract';
  return extract(call, hash, key, readHkdfOptions(call, hash, options, extra, ['salt']));
}

/** The second half of {@link hkdf}, for a key that is uniform already. */
export function hkdfExpand(hash: PlainHash, key: Input, options?: HkdfExpandOptions): Bytes;
export function hkdfExpand(hash: PlainHash, key: Input, options?: unknown, extra?: unknown): Bytes {
  const call = 'hkdfExpand';
  return expand(
    call,
    hash,
    key,
    readHkdfOptions(call, hash, options, extra, ['info', 'outputLength']),
  );
}

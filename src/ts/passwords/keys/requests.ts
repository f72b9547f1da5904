// What a caller of `deriveKeys` can ask for: bytes, or a key of Web Crypto.
import { type Bytes, wipe } from '../../common/bytes.js';
import { HashlanesError, messageOf, typeName, wrongType } from '../../common/errors.js';
import { readInteger, readOptions } from '../../common/options.js';

/** A key for AES, as Web Crypto's own `deriveKey` takes it. */
export interface AesKeyRequest {
  /** `AES-GCM`, `AES-CBC`, `AES-CTR` or `AES-KW`. */
  readonly name: string;
  /** In bits, as in Web Crypto: 128, 192 or 256. */
  readonly length: number;
}

/** A key for HMAC, as Web Crypto's own `deriveKey` takes it. */
export interface HmacKeyRequest {
  /** `HMAC`. */
  readonly name: string;
  /** `SHA-256`, `SHA-384`, `SHA-512` or `SHA-1`, or an object with that as its `name`. */
  readonly hash: string | Readonly<Record<'name', string>>;
  /** In bits, a multiple of 8. Default: the hash's block, which has 512 or 1,024. */
  readonly length?: number | undefined;
}

/** A length in bytes, or the Web Crypto algorithm for which to make a `CryptoKey`. */
export type KeyRequest = number | AesKeyRequest | HmacKeyRequest;

/** For each name, bytes where a length was asked for, and otherwise a `CryptoKey`. */
export type DerivedKeys<Requests> = {
  -readonly [Name in keyof Requests]: DerivedKey<Requests[Name]>;
};

/** What one request gives. */
export type DerivedKey<Request> = Request extends number
  ? Bytes
  : Awaited<ReturnType<typeof crypto.subtle.importKey>>;

export interface CheckedRequest {
  readonly name: string;
  readonly length: number;
  /** Rejects if the platform will refuse the key. */
  checkSupport?(): Promise<unknown>;
  /** Takes over the bytes. */
  toKey(bytes: Bytes): Bytes | Promise<CryptoKey>;
}

/** The most that HKDF-SHA-256 gives. */
const MAX_BYTES = 255 * 32;

const WRAPPING: KeyUsage[] = ['wrapKey', 'unwrapKey'];
const BLOCK_BITS = /* @__PURE__ */ new Map([
  ['SHA-1', 512],
  ['SHA-256', 512],
  ['SHA-384', 1024],
  ['SHA-512', 1024],
]);

/** Web Crypto takes its names in any case. */
const upperCase = (value: unknown) => (typeof value === 'string' ? value.toUpperCase() : '');

function readAlgorithm(call: string, label: string, request: unknown) {
  const given = readOptions(call, request, ['name', 'length', 'hash'], label);
  const name = upperCase(given.name);
  if (name === 'HMAC') {
    const hash = upperCase(typeof given.hash === 'object' ? Object(given.hash).name : given.hash);
    if (!BLOCK_BITS.has(hash))
      throw new TypeError(`${call}: ${label}.hash must be SHA-256, SHA-384, SHA-512 or SHA-1`);
    const { length = BLOCK_BITS.get(hash) } = given;
    const bits = readInteger(call, `${label}.length, in bits,`, length, [128, 8 * MAX_BYTES]);
    if (bits % 8 !== 0)
      throw new RangeError(`${call}: ${label}.length must be a multiple of 8, got ${bits}`);
    return { algorithm: { name, hash }, bits, usages: ['sign', 'verify'] as KeyUsage[] };
  }
  if (!/^AES-(GCM|CBC|CTR|KW)$/.test(name))
    throw new TypeError(`${call}: ${label}.name must be AES-GCM, AES-CBC, AES-CTR, AES-KW or HMAC`);
  const bits = given.length;
  if (bits !== 128 && bits !== 192 && bits !== 256)
    throw new RangeError(`${call}: ${label}.length is in bits, and must be 128, 192 or 256`);
  const usages: KeyUsage[] = name === 'AES-KW' ? WRAPPING : ['encrypt', 'decrypt', ...WRAPPING];
  return { algorithm: { name }, bits, usages };
}

function readRequest(call: string, name: string, request: unknown): CheckedRequest {
  // UTF-8 turns every lone surrogate into one character, so two such names would share a key.
  if (/\p{Cs}/u.test(name))
    throw new RangeError(`${call}: a key's name must be well-formed text, with no lone surrogate`);
  const label = `keys.${name}`;
  if (typeof request === 'number')
    return {
      name,
      length: readInteger(call, label, request, [1, MAX_BYTES]),
      toKey: (bytes) => bytes,
    };
  if (typeName(request) !== 'Object')
    throw wrongType(call, label, 'a length in bytes, or a Web Crypto algorithm', request);
  const { algorithm, bits, usages } = readAlgorithm(call, label, request);
  if (!globalThis.crypto?.subtle)
    throw new HashlanesError(
      'CRYPTO_UNAVAILABLE',
      `${call}: ${label} needs crypto.subtle, which a page has only over HTTPS or on localhost`,
    );
  const toKey = (bytes: Bytes) =>
    crypto.subtle.importKey('raw', bytes, algorithm, false, usages).finally(() => wipe(bytes));
  const checkSupport = () =>
    toKey(new Uint8Array(bits / 8)).catch((error) => {
      throw new HashlanesError(
        'CRYPTO_UNAVAILABLE',
        `${call}: ${label} is a ${bits}-bit key for ${algorithm.name}, which this platform refuses (${messageOf(error)})`,
      );
    });
  return { name, length: bits / 8, checkSupport, toKey };
}

export function readRequests(call: string, keys: unknown): CheckedRequest[] {
  if (typeName(keys) !== 'Object')
    throw wrongType(call, 'keys', 'an object such as { login: 32 }', keys);
  const requests = Object.entries(keys as object).map(([name, request]) =>
    readRequest(call, name, request),
  );
  if (requests.length === 0) throw new RangeError(`${call}: keys must name at least one key`);
  return requests;
}

// The platform's own SHA-1 and SHA-2. WebAssembly cannot reach the processor's instructions for them.
import { type Bytes, wipe } from '../../common/bytes.js';
import type { Pbkdf2Request, PlatformHash, Runner } from '../types.js';
import { subtlePbkdf2 } from '../web/pbkdf2.js';
import { nodeCrypto } from './modules.js';

/** From "SHA-512/256" to "sha512-256", which is the one spelling that Node, Deno and Bun all take. */
const toOpenSslName = (name: string) => name.replace('SHA-', 'sha').replace('/', '-');

/** Node refuses 2 GiB in one go. */
const MAX_UPDATE_BYTES = 0x4000_0000;

export function platformHash(name: string): PlatformHash | undefined {
  try {
    const hash = nodeCrypto().createHash(toOpenSslName(name));
    return {
      update(input) {
        for (let at = 0; at < input.length; at += MAX_UPDATE_BYTES)
          hash.update(input.subarray(at, at + MAX_UPDATE_BYTES));
      },
      digest() {
        const buffer = hash.digest();
        const digest = new Uint8Array(buffer);
        wipe(buffer);
        return digest;
      },
    };
  } catch {
    return undefined; // The system's policy may forbid a hash, such as SHA-1.
  }
}

/** A `Hash` object for each of thousands of small files keeps the collector busy. Node has `hash` from 20.12. */
export function platformDigest(name: string, input: Uint8Array): Uint8Array {
  const { hash, createHash } = nodeCrypto();
  const openSslName = toOpenSslName(name);
  return hash ? hash(openSslName, input, 'buffer') : createHash(openSslName).update(input).digest();
}

export function platformPbkdf2(
  request: Pbkdf2Request,
  runner: Runner,
): Bytes | Promise<Bytes> | undefined {
  // Web Crypto takes one of the four threads that also read files, so only the inline mode uses it.
  if (runner === 'inline') return subtlePbkdf2(request);
  const { name, password, salt, iterations, outputLength } = request;
  return nodeCrypto().pbkdf2Sync(password, salt, iterations, outputLength, toOpenSslName(name));
}

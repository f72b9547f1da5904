// The hashes that PBKDF2 and HKDF are tested with.
import { EXPORTS, HASHES } from './hashes.js';

/** All that `hmac` takes. */
export const HMAC_HASHES = HASHES.filter(
  ({ isChecksum, needsKey, name }) => !isChecksum && !needsKey && !name.startsWith('tuple'),
);

/** Those that `node:crypto` has too. */
export const NODE_HASHES = Object.entries({
  md5: 'md5',
  sha1: 'sha1',
  sha224: 'sha224',
  sha256: 'sha256',
  sha384: 'sha384',
  sha512: 'sha512',
  sha512_256: 'sha512-256',
  sha3_256: 'sha3-256',
  blake2b: 'blake2b512',
  blake2s: 'blake2s256',
}).map(([name, nodeName]) => ({ name, hash: EXPORTS[name], nodeName }));

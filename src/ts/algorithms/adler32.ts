import kernel from '#hash-kernel/adler32';
import { defineHash } from '../hashers/define-hash.js';
import type { Hash } from '../hashers/types.js';

/**
 * Adler-32 (RFC 1950), the checksum of zlib streams: 4 bytes, big-endian. A checksum stops no
 * attacker, and on short input this one misses many accidents too. Choose it to match existing data.
 */
export const adler32: Hash = /* @__PURE__ */ defineHash({
  name: 'adler32',
  kernel,
  isChecksum: true,
  outputLength: 4,
  blockLength: 1,
  stateLength: 4,
  stride: 256,
});

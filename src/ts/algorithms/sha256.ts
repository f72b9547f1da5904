import scalar from '../../../wasm/sha256.scalar.wasm';
import simd from '../../../wasm/sha256.simd.wasm';
import { defineHash } from '../hashes/define.js';

/** SHA-256 (FIPS 180-4). To authenticate a message, use `hmac`: a key put before it is not safe. */
export const sha256 = /* @__PURE__ */ defineHash({
  name: 'sha256',
  kernel: { scalar, simd },
  outputLength: 32,
  blockLength: 64,
  stateLength: 32,
});

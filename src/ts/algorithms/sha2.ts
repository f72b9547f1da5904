// Each kernel tells its hashes apart by their output length.
import kernel256 from '#hash-kernel/sha256';
import kernel512 from '#hash-kernel/sha512';
import { defineHash } from '../hashers/define-hash.js';
import type { Hash } from '../hashers/types.js';

function onSha256(name: string, platformName: string, outputLength: number): Hash {
  return defineHash({
    name,
    platformName,
    kernel: kernel256,
    outputLength,
    blockLength: 64,
    stateLength: 32,
  });
}

function onSha512(name: string, platformName: string, outputLength: number): Hash {
  return defineHash({
    name,
    platformName,
    kernel: kernel512,
    outputLength,
    blockLength: 128,
    stateLength: 64,
  });
}

/** SHA-224 (FIPS 180-4). Its digest is not the start of SHA-256's. */
export const sha224 = /* @__PURE__ */ onSha256('sha224', 'SHA-224', 28);
/** SHA-256 (FIPS 180-4). To authenticate a message, use `hmac`: a key put before it is not safe. */
export const sha256 = /* @__PURE__ */ onSha256('sha256', 'SHA-256', 32);
/** SHA-384 (FIPS 180-4). Its digest is not the start of SHA-512's. */
export const sha384 = /* @__PURE__ */ onSha512('sha384', 'SHA-384', 48);
/** SHA-512 (FIPS 180-4). To authenticate a message, use `hmac`: a key put before it is not safe. */
export const sha512 = /* @__PURE__ */ onSha512('sha512', 'SHA-512', 64);
/** Only for Werkzeug's rows, so the package does not export it. */
export const sha512_224 = /* @__PURE__ */ onSha512('sha512_224', 'SHA-512/224', 28);
/** SHA-512/256 (FIPS 180-4): SHA-512 from another start, cut to 32 bytes. It is not SHA-256. */
export const sha512_256 = /* @__PURE__ */ onSha512('sha512_256', 'SHA-512/256', 32);

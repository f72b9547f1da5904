export { adler32 } from './algorithms/adler32.js';
export {
  type Argon2Options,
  type Argon2SyncOptions,
  argon2d,
  argon2dSync,
  argon2i,
  argon2id,
  argon2idSync,
  argon2iSync,
} from './algorithms/argon2/derive.js';
export type {
  Argon2Costs,
  Argon2Variant,
  Argon2Version,
  OptionalCosts,
} from './algorithms/argon2/parameters.js';
export { presets } from './algorithms/argon2/presets.js';
export { warmUp } from './algorithms/argon2/warm-up.js';
export { type BlakeOptions, blake224, blake256, blake384, blake512 } from './algorithms/blake.js';
export {
  type Blake2Options,
  type Blake2ParallelOptions,
  blake2b,
  blake2bp,
  blake2s,
  blake2sp,
} from './algorithms/blake2.js';
export { type Blake3Options, blake3 } from './algorithms/blake3.js';
export { type Crc, crc32, crc32c, crc64nvme } from './algorithms/crc.js';
export { groestl224, groestl256, groestl384, groestl512 } from './algorithms/groestl.js';
export { hopmac128, hopmac256, kt128, kt256 } from './algorithms/kangaroo-twelve.js';
export {
  type Lsh,
  type LshCallOptions,
  type LshOptions,
  lsh256,
  lsh512,
} from './algorithms/lsh.js';
export { md5 } from './algorithms/md5.js';
export {
  type Pbkdf2Options,
  type Pbkdf2SyncOptions,
  pbkdf2,
  pbkdf2Sync,
} from './algorithms/pbkdf2.js';
export { ripemd160 } from './algorithms/ripemd160.js';
export {
  type ScryptOptions,
  type ScryptSyncOptions,
  scrypt,
  scryptSync,
} from './algorithms/scrypt.js';
export type { ScryptCosts } from './algorithms/scrypt-plan.js';
export { sha1 } from './algorithms/sha1.js';
export { sha224, sha256, sha384, sha512, sha512_256 } from './algorithms/sha2.js';
export {
  keccak224,
  keccak256,
  keccak384,
  keccak512,
  sha3_224,
  sha3_256,
  sha3_384,
  sha3_512,
  shake128,
  shake256,
  type TurboShakeOptions,
  turboshake128,
  turboshake256,
} from './algorithms/sha3.js';
export {
  type SkeinOptions,
  type SkeinTree,
  skein256,
  skein512,
  skein1024,
} from './algorithms/skein.js';
export { sm3 } from './algorithms/sm3.js';
export {
  type CshakeOptions,
  cshake128,
  cshake256,
  kmac128,
  kmac256,
  kmacxof128,
  kmacxof256,
  type ParallelHashOptions,
  parallelhash128,
  parallelhash256,
  parallelhashxof128,
  parallelhashxof256,
  type TupleHash,
  tuplehash128,
  tuplehash256,
} from './algorithms/sp800-185.js';
export { whirlpool } from './algorithms/whirlpool.js';
export { type XxhashOptions, xxh3_64, xxh3_128, xxh32, xxh64 } from './algorithms/xxhash.js';
export { type Base64Options, fromBase64, toBase64 } from './common/base64.js';
export { type Bytes, type Input, timingSafeEqual } from './common/bytes.js';
export { HashlanesError, type HashlanesErrorCode } from './common/errors.js';
export { fromHex, toHex } from './common/hex.js';
export { type HashManyOptions, hashMany } from './hashers/many/hash-many.js';
export type {
  CustomizationOptions,
  DigestEncoding,
  Hash,
  Hasher,
  LengthOptions,
  MacOptions,
  NoOptions,
  OptionsArgument,
  PlainHash,
  Xof,
  XofHasher,
} from './hashers/types.js';
export {
  type HkdfExpandOptions,
  type HkdfExtractOptions,
  type HkdfOptions,
  hkdf,
  hkdfExpand,
  hkdfExtract,
} from './hmac/hkdf.js';
export { type Hmac, hmac } from './hmac/hmac.js';
export type { LimitsOption, PasswordLimits } from './kdf-driver/limits.js';
export { type CalibrateOptions, calibrate } from './passwords/calibrate.js';
export type { KeyCostBounds } from './passwords/keys/bounds.js';
export { type DeriveKeysOptions, deriveKeys } from './passwords/keys/derive-keys.js';
export {
  createKeyParameters,
  type KeyParameters,
  type KeyParametersOptions,
  parseKeyParameters,
} from './passwords/keys/parameters.js';
export type {
  AesKeyRequest,
  DerivedKey,
  DerivedKeys,
  HmacKeyRequest,
  KeyRequest,
} from './passwords/keys/requests.js';
export {
  type HashPasswordOptions,
  hashPassword,
  needsRehash,
  type VerifyPasswordOptions,
  verifyPassword,
} from './passwords/plain-calls.js';
export { createPasswords } from './passwords/policy/create.js';
export type { Pepper } from './passwords/policy/peppers.js';
export type {
  PasswordInspection,
  PasswordPolicy,
  Passwords,
  PolicyVerifyOptions,
} from './passwords/policy/types.js';
export {
  formatPasswordHash,
  type PasswordHash,
  parsePasswordHash,
} from './passwords/rows/argon2-row.js';
export type {
  PasswordFormat,
  PasswordFormats,
  PasswordRecord,
  Refuse,
} from './passwords/rows/format-types.js';
export type { WorkerLike } from './platform/types.js';
export type { JobOptions } from './pool/controls.js';
export { configure, shutdown } from './pool/manage.js';
export { type Mode, type RuntimeInfo, runtimeInfo } from './pool/runtime-info.js';
export type { JobOutcome, JobReport, PoolOptions } from './pool/settings.js';
export { type FileHandleLike, type FileSource, hashFile } from './streams/hash-file.js';
export { type HashedFile, hashFiles } from './streams/hash-files.js';
export { hashParts, type PartsOptions } from './streams/hash-parts.js';
export { hashStream, updateStream } from './streams/hash-stream.js';
export {
  type HashTransform,
  hashTransform,
  type TransformOptions,
} from './streams/hash-transform.js';
export type { StreamOptions } from './streams/options.js';
export type { HashedPart } from './streams/parts/part-queue.js';
export type { StreamSource } from './streams/sources/open-source.js';
export type { Digests, HashTargets } from './streams/targets.js';

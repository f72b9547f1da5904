// `hashlanes/research`: functions for study and for reproducing published results.

export { arirang224, arirang256, arirang384, arirang512 } from './algorithms/arirang.js';
// The types that the declarations above name.
export type { BlakeOptions } from './algorithms/blake.js';
export { fsb160, fsb224, fsb256, fsb384, fsb512 } from './algorithms/fsb.js';
export { m14 } from './algorithms/kangaroo-twelve.js';
export {
  type RfsbClaim,
  type RfsbOptions,
  rfsb509,
  rfsb509Compress,
  rfsb509Update,
  rfsb509VerifyBatch,
} from './algorithms/rfsb.js';
export {
  blake32r1,
  blake64r1,
  groestl256r1,
  groestl512r1,
  skein256r1,
  skein512r1,
  skein1024r1,
} from './algorithms/round-one.js';
export type { SkeinOptions, SkeinTree } from './algorithms/skein.js';
export type { Bytes, Input } from './common/bytes.js';
export type {
  CustomizationOptions,
  DigestEncoding,
  Hash,
  Hasher,
  LengthOptions,
  NoOptions,
  OptionsArgument,
  Xof,
  XofHasher,
} from './hashers/types.js';

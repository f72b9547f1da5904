// `hashlanes/formats`: other systems' stored password hashes, for the `formats` option.

export type { ScryptCosts } from './algorithms/scrypt-plan.js';
// The types that the declarations above name.
export type { Bytes, Input } from './common/bytes.js';
export { bcryptFormats } from './formats/bcrypt.js';
export { commonFormats } from './formats/common.js';
export { cryptFormats } from './formats/crypt.js';
export { type DigestFormatOptions, digestFormat, digestFormats } from './formats/digest.js';
export { type BcryptOptions, hashBcrypt } from './formats/hash-bcrypt.js';
export { keycloakFormat } from './formats/keycloak.js';
export {
  type Pbkdf2HexOptions,
  pbkdf2Formats,
  pbkdf2HexFormat,
  type SpringPbkdf2Options,
  springPbkdf2Format,
} from './formats/pbkdf2.js';
export type { OrderOption } from './formats/salt-and-hex.js';
export {
  betterAuthFormat,
  type FirebaseOptions,
  firebaseFormat,
  luciaFormat,
  scryptFormats,
  scryptHexFormat,
} from './formats/scrypt.js';
export type { DigestEncoding, Hasher, PlainHash } from './hashers/types.js';
export type { PasswordLimits } from './kdf-driver/limits.js';
export type { PasswordFormat, PasswordRecord, Refuse } from './passwords/rows/format-types.js';
export type { JobOptions } from './pool/controls.js';

export {
  type Argon2Options,
  type Argon2SyncOptions,
  argon2d,
  argon2dSync,
  argon2i,
  argon2id,
  argon2idSync,
  argon2iSync,
} from './argon2/derive.js';
export type { Argon2Costs, Argon2Variant, Argon2Version } from './argon2/parameters.js';
export { presets } from './argon2/presets.js';
export { warmUp } from './argon2/warm-up.js';
export type { Input } from './common/bytes.js';
export { HashlanesError, type HashlanesErrorCode } from './common/errors.js';
export { type CalibrateOptions, calibrate } from './passwords/calibrate.js';
export type { PasswordLimits } from './passwords/limits.js';
export {
  type HashPasswordOptions,
  hashPassword,
  needsRehash,
  type VerifyPasswordOptions,
  verifyPassword,
} from './passwords/passwords.js';
export { formatPasswordHash, type PasswordHash, parsePasswordHash } from './passwords/phc.js';
export { configure, type RuntimeInfo, runtimeInfo, shutdown } from './pool/api.js';
export type { PoolOptions } from './pool/settings.js';

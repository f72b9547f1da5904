// `dist/standalone/passwords.js`, for a login page without a bundler.
export {
  argon2d,
  argon2dSync,
  argon2i,
  argon2id,
  argon2idSync,
  argon2iSync,
  calibrate,
  createKeyParameters,
  deriveKeys,
  formatPasswordHash,
  hashPassword,
  needsRehash,
  parseKeyParameters,
  parsePasswordHash,
  presets,
  verifyPassword,
  warmUp,
} from '../index.js';
export * from './common.js';

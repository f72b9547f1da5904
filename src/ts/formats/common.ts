import type { PasswordFormat } from '../passwords/rows/format-types.js';
import { bcryptFormats } from './bcrypt.js';
import { cryptFormats } from './crypt.js';
import { digestFormats } from './digest.js';
import { pbkdf2Formats } from './pbkdf2.js';
import { scryptFormats } from './scrypt.js';

const allFormats = () => [
  ...bcryptFormats,
  ...scryptFormats,
  ...cryptFormats,
  ...pbkdf2Formats,
  ...digestFormats,
];

/** Every form that describes itself: `bcryptFormats`, `scryptFormats`, `pbkdf2Formats`, `cryptFormats` and `digestFormats`. */
export const commonFormats: readonly PasswordFormat[] = /* @__PURE__ */ Object.freeze(
  /* @__PURE__ */ allFormats(),
);

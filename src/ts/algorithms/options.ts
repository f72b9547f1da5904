// Options that several algorithms have in common.
import type { Input } from '../common/bytes.js';
import type { LengthOptions } from '../hashers/types.js';

/** Options of KangarooTwelve, and part of those of its relatives. */
export interface CustomizationOptions extends LengthOptions {
  /** Makes this use of the hash unrelated to every use with another value. Default: empty. */
  customization?: Input | undefined;
}

/** Options of KMAC and HopMAC. */
export interface MacOptions extends CustomizationOptions {
  /** The secret key, of any length. Use at least 16 random bytes, or 32 for the 256 variants. */
  key: Input;
}

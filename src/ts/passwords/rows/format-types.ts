// What a format of stored password hashes is. Those that exist are in src/ts/formats.
import type { Bytes } from '../../common/bytes.js';
import type { PasswordLimits } from '../../kdf-driver/limits.js';
import type { JobOptions } from '../../pool/controls.js';

/** Throws `MALFORMED_HASH`. `why` is a clause such as "its salt is missing", and must not quote the row. */
export type Refuse = (why: string) => never;

/** One stored row, as a format has read it. */
export interface PasswordRecord {
  /** The algorithm underneath, such as `bcrypt`. */
  readonly scheme: string;
  /** What `compute` gives for the right password: at least 16 bytes. */
  readonly digest: Uint8Array;
  /** The row's costs, each under the name of its limit. They are checked before `compute` runs. */
  readonly costs?: { readonly [Name in keyof PasswordLimits]?: number } | undefined;
  /** The row with zeros for its digest, which the format must read too. Wrapping needs it. */
  readonly blank?: string | undefined;
  /** Set if `digest` may be the wrong part of the row. `wrap` then refuses the row with this clause. */
  readonly whyAmbiguous?: string | undefined;
  /**
   * Computes the digest of a password with the row's salt and costs. Pass `options` on to the
   * library's own calls, and leave `password` unchanged. `call` names the public call, for error
   * messages. The result is wiped afterwards.
   */
  compute(password: Bytes, options: JobOptions, call: string): Uint8Array | Promise<Uint8Array>;
  /**
   * Whether other passwords give the same digest as this one, because the scheme cuts, trims or
   * otherwise changes it. An upgrade then wraps the row, since one of the others may be the real
   * password. Default: if it has a NUL, or 72 bytes or more. `isText` is false if the caller gave
   * bytes, whose other Unicode forms a later login will not try.
   */
  isInDoubt?(password: Uint8Array, isText: boolean): boolean;
  /**
   * Other bytes that the row's writer may have hashed for this password, to be tried after it. Leave
   * `password` unchanged. A match with one of these is always in doubt. They are wiped afterwards.
   */
  variants?(password: Uint8Array): Uint8Array[];
  /** A longer password is not tried. Default: no limit. */
  readonly maxPasswordLength?: number | undefined;
  /**
   * Whether `compute` calls this library's `pbkdf2`, `scrypt` or Argon2. If not, a policy adds a hash
   * to each failure, so that all failures wait in the pool's queue.
   */
  readonly usesPool?: boolean | undefined;
}

/** A way in which another system stores passwords. `hashlanes/formats` has many, and you may write your own. */
export interface PasswordFormat {
  /** What `inspect` reports. */
  readonly name: string;
  /**
   * Its rows are `<salt>:<hex>`, with any character in the salt. It is then also given those that
   * begin with `!` or `*`, which otherwise mean that there is no password.
   */
  readonly hasFreeSalt?: boolean | undefined;
  /** Gets a row without the white space around it. Gives `undefined` if it is not of this format. */
  read(row: string, refuse: Refuse): PasswordRecord | undefined;
}

/** Formats, or arrays of them such as `commonFormats`. */
export type PasswordFormats = readonly (PasswordFormat | readonly PasswordFormat[])[];

import type { OptionalCosts } from '../algorithms/argon2/parameters.js';
import type { Input } from '../common/bytes.js';
import type { JobOptions } from '../pool/controls.js';
import type { PasswordFormats } from './format.js';
import type { PasswordLimits } from './limits.js';
import type { Pepper } from './peppers.js';

/** Options of `createPasswords`. */
export interface PasswordPolicy {
  /** The costs of new hashes. Default: `presets.rfc9106LowMemory`. */
  costs?: OptionalCosts | undefined;
  /** The peppers, newest first. New hashes get the first, and the others verify older rows. */
  peppers?: readonly Pepper[] | undefined;
  /** Other systems' rows to read besides Argon2, from `hashlanes/formats`. */
  formats?: PasswordFormats | undefined;
  /** Costs beyond these reject with `COST_LIMIT`. */
  limits?: PasswordLimits | undefined;
  /** Holds back every `false` until this long after the call, so that time does not show who has an account. */
  minimumFailureMs?: number | undefined;
  /** Receives the error of a failed upgrade. The login still succeeds. Default: `console.warn`. */
  onUpgradeError?: ((error: unknown) => unknown) | undefined;
}

/** Options of a policy's `verify`. */
export interface PolicyVerifyOptions extends JobOptions {
  /** After a right password, gets a new hash to store if the row is outdated. It is awaited. */
  onUpgrade?: ((hash: string) => unknown) | undefined;
}

/** What `inspect` tells of a row. */
export interface PasswordInspection {
  /** `argon2id`, `bcrypt`, `pbkdf2` and so on. For a wrapped row, the older scheme. */
  scheme: string;
  /** `phc` for Argon2, `wrapped`, or the name of one of the `formats`. */
  format: string;
  /** Whether it is what `hash` would write today. */
  isCurrent: boolean;
}

/** A server's passwords under one policy. Its methods need no `this`. */
export interface Passwords {
  /** A string to store: Argon2id, at the policy's costs and with its newest pepper. */
  hash(password: Input, options?: JobOptions): Promise<string>;
  /**
   * Whether the password is right. For an unknown user, pass `null` or `undefined`: that does the
   * work of a real check, and gives `false`. An unreadable row rejects with `MALFORMED_HASH`.
   */
  verify(
    stored: Input | null | undefined,
    password: Input,
    options?: PolicyVerifyOptions,
  ): Promise<boolean>;
  /** Reads a row without hashing, for a survey of a table. */
  inspect(stored: Input): PasswordInspection;
  /**
   * Protects an older row without its password, by hashing its digest with Argon2id. Only this
   * library reads the result, and only with the row's format enabled. Argon2 and wrapped rows come
   * back as they are.
   */
  wrap(stored: Input, options?: JobOptions): Promise<string>;
}

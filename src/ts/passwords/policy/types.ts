import type { OptionalCosts } from '../../algorithms/argon2/parameters.js';
import type { Input } from '../../common/bytes.js';
import type { PasswordLimits } from '../../kdf/limits.js';
import type { JobOptions } from '../../pool/controls.js';
import type { PasswordFormats } from '../format.js';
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
  /**
   * The least time that a `false` takes. A policy makes failures as slow as the slowest kind of row
   * that it has checked, so this is for a slow kind that it has not met yet.
   */
  minimumFailureMs?: number | undefined;
  /** Receives the error of a failed upgrade. The login still succeeds. Default: `console.warn`. */
  onUpgradeError?: ((error: unknown) => unknown) | undefined;
}

/** Options of a policy's `verify`. */
export interface PolicyVerifyOptions<Stored = Input> extends JobOptions {
  /**
   * After a right password, gets a row to store if the present one is outdated. That may be a wrapped
   * row. `previous` is the row that you passed: write only if it is still stored. It is awaited.
   */
  onUpgrade?: ((hash: string, previous: Stored) => unknown) | undefined;
}

/** What `inspect` tells of a row. */
export interface PasswordInspection {
  /** `argon2id`, `bcrypt`, `pbkdf2` and so on. For a wrapped row, the older scheme. `none` if there is no password. */
  scheme: string;
  /** `phc` for Argon2, `wrapped`, `no-password`, or the name of one of the `formats`. */
  format: string;
  /** Whether it is what `hash` would write today, or means that there is no password. */
  isCurrent: boolean;
}

/** A server's passwords under one policy. Its methods need no `this`. */
export interface Passwords {
  /** A string to store: Argon2id, at the policy's costs and with its newest pepper. */
  hash(password: Input, options?: JobOptions): Promise<string>;
  /**
   * Whether the password is right. For an unknown user, pass `null` or `undefined`: that gives
   * `false` in the time of any other failure, as does a row that means "no password". An unreadable
   * row rejects with `MALFORMED_HASH`.
   */
  verify<Stored extends Input>(
    stored: Stored | null | undefined,
    password: Input,
    options?: PolicyVerifyOptions<NoInfer<Stored>>,
  ): Promise<boolean>;
  /** Reads a row without hashing, for a survey of a table. */
  inspect(stored: Input): PasswordInspection;
  /**
   * Protects an older row without its password, by hashing its digest with Argon2id. Only this
   * library reads the result, and only with the row's format enabled. Argon2's PHC strings, wrapped rows
   * and those that mean "no password" come back as they are.
   */
  wrap(stored: Input, options?: JobOptions): Promise<string>;
}

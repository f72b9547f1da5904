import type { OptionalCosts } from '../../algorithms/argon2/parameters.js';
import type { Input } from '../../common/bytes.js';
import type { PasswordLimits } from '../../kdf-driver/limits.js';
import type { JobOptions } from '../../pool/controls.js';
import type { PasswordFormats } from '../rows/format-types.js';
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
   * How long a `false` takes, so that its time does not show who has an account. Keep it above the
   * time of your slowest row. Default: 1,000. In tests, pass 0.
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
  /** Reads a row without hashing, for a survey of a table. `null` and `undefined` have no password. */
  inspect(stored: Input | null | undefined): PasswordInspection;
  /**
   * Protects an older row without its password, by hashing its digest with Argon2id. Only this
   * library reads the result, and only with the row's format enabled. Argon2's PHC strings, wrapped rows
   * and those that mean "no password" come back as they are, and so do `null` and `undefined`.
   */
  wrap<Stored extends Input | null | undefined>(
    stored: Stored,
    options?: JobOptions,
  ): Promise<Stored extends Input ? string : Stored>;
}

import { requestArgon2, runArgon2 } from '../../algorithms/argon2/job.js';
import {
  type Argon2Costs,
  COST_NAMES,
  type OptionalCosts,
  readArgon2Options,
  readCosts,
  toParameters,
} from '../../algorithms/argon2/parameters.js';
import { presets } from '../../algorithms/argon2/presets.js';
import { sha256 } from '../../algorithms/sha2.js';
import { refuseExtra } from '../../common/arguments.js';
import { type Input, wipe } from '../../common/bytes.js';
import { HashlanesError } from '../../common/errors.js';
import { readOptions } from '../../common/options.js';
import { canNormalize } from '../../common/text.js';
import { hkdf } from '../../hashes/hkdf.js';
import { enforceLimits, type PasswordLimits, readLimits } from '../../kdf/limits.js';
import { CONTROL_NAMES, type JobOptions, readControls } from '../../pool/controls.js';
import { PASSWORD_LENGTHS } from '../argon2-passwords.js';
import { parseKeyParameters } from './parameters.js';
import { type DerivedKeys, type KeyRequest, readRequests } from './requests.js';

/** Options of `deriveKeys`. */
export interface DeriveKeysOptions extends JobOptions {
  /** Costs beyond these reject with `COST_LIMIT`. */
  limits?: PasswordLimits | undefined;
  /**
   * So do costs below these, by which a server could get a key that is cheap to guess at. It compares
   * the memory, and the memory times the passes. Default: `presets.owasp`.
   */
  minimum?: OptionalCosts | undefined;
}

const CALL = 'deriveKeys';
const MASTER_KEY_LENGTH = 32;

function enforceMinimum(costs: Argon2Costs, given: unknown): void {
  const least = readCosts(
    CALL,
    readArgon2Options(CALL, given, COST_NAMES, 'minimum'),
    presets.owasp,
  );
  function check(name: string, of: (costs: Argon2Costs) => number): void {
    if (of(costs) < of(least))
      throw new HashlanesError(
        'COST_LIMIT',
        `${CALL}: ${name} is ${of(costs)}, but the minimum is ${of(least)}`,
      );
  }
  check('memoryKiB', ({ memoryKiB }) => memoryKiB);
  check('memoryKiB * passes', ({ memoryKiB, passes }) => memoryKiB * passes);
}

/** Keyboards differ in how they write an accent. Text that is too long is left for the check of its length. */
function inNfc(password: unknown): unknown {
  if (typeof password !== 'string' || password.length > PASSWORD_LENGTHS[1]) return password;
  if (canNormalize(password)) return password.normalize('NFC');
  throw new RangeError(`${CALL}: password has more than 30 combining marks in a row`);
}

/**
 * Derives unrelated keys from a password, with one run of Argon2id off the calling thread. A number
 * asks for that many bytes, and a Web Crypto algorithm for a `CryptoKey` that cannot be exported.
 * Each key depends on its name. `parameters` come from {@link createKeyParameters}.
 *
 * @example
 * const { vault, login } = await deriveKeys(password, parameters, {
 *   vault: { name: 'AES-GCM', length: 256 },
 *   login: 32,
 * });
 */
export function deriveKeys<const Requests extends Readonly<Record<keyof Requests, KeyRequest>>>(
  password: Input,
  parameters: string,
  keys: Requests,
  options?: DeriveKeysOptions,
): Promise<DerivedKeys<Requests>>;
export async function deriveKeys(
  password: unknown,
  parameters: unknown,
  keys: unknown,
  options?: unknown,
  extra?: unknown,
): Promise<unknown> {
  refuseExtra(CALL, extra);
  const given = readOptions(CALL, options, ['limits', 'minimum', ...CONTROL_NAMES]);
  const controls = readControls(CALL, given);
  const requests = readRequests(CALL, keys);
  const { salt, ...costs } = parseKeyParameters(CALL, parameters);
  enforceLimits(CALL, costs, readLimits(CALL, given.limits));
  enforceMinimum(costs, given.minimum);

  const argon2 = toParameters(costs, 'argon2id', 19, MASTER_KEY_LENGTH);
  const inputs = { password: inNfc(password), salt };
  const masterKey = await runArgon2(
    requestArgon2(CALL, argon2, inputs, PASSWORD_LENGTHS),
    controls,
  );
  const derived = requests.map(async ({ name, length, toKey }) => [
    name,
    await toKey(hkdf(sha256, masterKey, { info: name, outputLength: length })),
  ]);
  wipe(masterKey); // Each of those has read it before its first pause.
  return Object.fromEntries(await Promise.all(derived));
}

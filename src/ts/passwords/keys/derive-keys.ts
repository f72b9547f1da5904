import { requestArgon2, runArgon2 } from '../../algorithms/argon2/job.js';
import { toParameters } from '../../algorithms/argon2/parameters.js';
import { sha256 } from '../../algorithms/sha2.js';
import { refuseExtra } from '../../common/arguments.js';
import { type Bytes, copyInput, type Input, wipe } from '../../common/bytes.js';
import { readOptions } from '../../common/options.js';
import { hkdf } from '../../hmac/hkdf.js';
import { CONTROL_NAMES, type JobOptions, readControls } from '../../pool/controls.js';
import { copySecretOption, PASSWORD_LENGTHS } from '../argon2-passwords.js';
import { normalizeInSlices } from '../unicode.js';
import { enforceBounds, type KeyCostBounds } from './bounds.js';
import { readKeyParameters } from './parameters.js';
import { type DerivedKeys, type KeyRequest, readRequests } from './requests.js';

/** Options of `deriveKeys`. */
export interface DeriveKeysOptions extends JobOptions, KeyCostBounds {
  /** Argon2's secret: a second key, which every derived key depends on. `undefined` is a `TypeError`. */
  secret?: Input | undefined;
}

const CALL = 'deriveKeys';
const MASTER_KEY_LENGTH = 32;

/** Text of any length is in NFC, since stored data depends on its keys. Bytes are copied at once. */
async function copyPassword(password: unknown): Promise<Bytes> {
  const isText = typeof password === 'string' && password.length <= PASSWORD_LENGTHS[1];
  const normalized = isText ? await normalizeInSlices(password, 'NFC') : password;
  if (isText && normalized === undefined)
    throw new RangeError(`${CALL}: password has more than 30 combining marks in a row`);
  return copyInput(CALL, 'password', normalized, PASSWORD_LENGTHS);
}

/**
 * Derives unrelated keys from a password, with one run of Argon2id off the calling thread. A number
 * asks for that many bytes, and a Web Crypto algorithm for a `CryptoKey` that cannot be exported.
 * Each key depends on its name. `parameters` come from {@link createKeyParameters}.
 *
 * The keys change with the password and the costs. So encrypt data with a random key, and wrap that.
 *
 * @example
 * const { wrapping, login } = await deriveKeys(password, parameters, {
 *   wrapping: { name: 'AES-KW', length: 256 },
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
  const given = readOptions(CALL, options, ['limits', 'minimum', 'secret', ...CONTROL_NAMES]);
  const controls = readControls(CALL, given);
  const requests = readRequests(CALL, keys);
  const { salt, ...costs } = readKeyParameters(CALL, parameters);
  enforceBounds(CALL, costs, given);

  const argon2 = toParameters(costs, 'argon2id', 19, MASTER_KEY_LENGTH);
  const secret = copySecretOption(CALL, options, given.secret);
  let bytes: Bytes | undefined;
  let masterKey: Bytes;
  try {
    bytes = await copyPassword(password);
    for (const { checkSupport } of requests) await checkSupport?.();
    const request = requestArgon2(CALL, argon2, { password: bytes, salt, secret });
    masterKey = await runArgon2(request, controls);
  } finally {
    wipe(bytes, secret);
  }
  const derived = requests.map(async ({ name, length, toKey }) => [
    name,
    await toKey(hkdf(sha256, masterKey, { info: name, outputLength: length })),
  ]);
  wipe(masterKey); // Each request has read the master key before its first pause.
  return Object.fromEntries(await Promise.all(derived));
}

// Writing and checking Argon2 rows, for the plain calls and for a policy.
import { requestArgon2, runArgon2 } from '../algorithms/argon2/job.js';
import { type Argon2Costs, toParameters } from '../algorithms/argon2/parameters.js';
import { type Bytes, copyInput, EMPTY, type Range } from '../common/bytes.js';
import { INPUT_LENGTHS } from '../kdf-driver/job.js';
import type { JobOptions } from '../pool/controls.js';
import { HASH_LENGTH, type PasswordHash, writeStored } from './rows/argon2-row.js';
import { randomSalt } from './salt.js';
import { inStoredForm } from './unicode.js';

export const PASSWORD_LENGTHS: Range = [0, 1_048_576];

/** An unset environment variable must not pass for the wish to have no secret. */
export function copySecret(call: string, name: string, value: unknown): Bytes {
  const secret = copyInput(call, name, value ?? EMPTY, INPUT_LENGTHS);
  if (secret.length > 0) return secret;
  throw new TypeError(`${call}: ${name} is missing or empty; is its environment variable set?`);
}

/** A copy of the option `secret`, for the caller to wipe. Undefined only if there is no such property. */
export function copySecretOption(
  call: string,
  options: unknown,
  value: unknown,
): Bytes | undefined {
  return 'secret' in Object(options) ? copySecret(call, 'secret', value) : undefined;
}

/** Makes a new row, with a fresh salt. */
export async function hashWithArgon2(
  call: string,
  costs: Argon2Costs,
  password: unknown,
  secret: unknown,
  controls: JobOptions,
  keyId?: Bytes,
): Promise<string> {
  const parameters = toParameters(costs, 'argon2id', 19, HASH_LENGTH);
  const salt = randomSalt(call);
  const inputs = { password: inStoredForm(password), salt, secret };
  const request = requestArgon2(call, parameters, inputs, PASSWORD_LENGTHS);
  return writeStored(parameters, salt, await runArgon2(request, controls), { keyId });
}

/** The hash that this row would have if this were its password. It may throw at once, so call it from an async function. */
export function recompute(
  call: string,
  fields: PasswordHash,
  password: unknown,
  secret: unknown,
  controls: JobOptions,
  hashLength = fields.hash.length,
): Promise<Bytes> {
  const { variant, version, salt, associatedData } = fields;
  const parameters = toParameters(fields, variant, version, hashLength);
  return runArgon2(
    requestArgon2(call, parameters, { password, salt, secret, associatedData }, PASSWORD_LENGTHS),
    controls,
  );
}

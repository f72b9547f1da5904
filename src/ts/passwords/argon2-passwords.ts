// Writing and checking Argon2 rows, for the plain calls and for a policy.
import { requestArgon2, runArgon2 } from '../algorithms/argon2/job.js';
import { type Argon2Costs, toParameters } from '../algorithms/argon2/parameters.js';
import type { Bytes, Range } from '../common/bytes.js';
import type { JobOptions } from '../pool/controls.js';
import { HASH_LENGTH, type PasswordHash, writeStored } from './argon2-string.js';
import { randomSalt } from './salt.js';

export const PASSWORD_LENGTHS: Range = [0, 1_048_576];

/** A new row. */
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
  const request = requestArgon2(call, parameters, { password, salt, secret }, PASSWORD_LENGTHS);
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

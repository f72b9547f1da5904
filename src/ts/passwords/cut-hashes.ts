// A column that is too narrow cuts off the end of a hash, and what is left may still be well-formed.
// Argon2 hashes its output's length in, so only computing the whole length shows that this happened.
import type { Argon2Costs } from '../algorithms/argon2/parameters.js';
import { presets } from '../algorithms/argon2/presets.js';
import { HASH_LENGTH, hasCosts, type PasswordHash } from './argon2-string.js';

/** The lengths besides ours that other libraries commonly write. */
const [SHORT_LENGTH, LONG_LENGTH] = [16, 64];

function wholeLengthsOf(fields: PasswordHash, ownCosts: Argon2Costs): number[] {
  const { length } = fields.hash;
  if (length < SHORT_LENGTH) return [HASH_LENGTH, SHORT_LENGTH];
  if (length === SHORT_LENGTH) {
    // It is taken for whole, unless this library could have written its start.
    const isOurs = [ownCosts, ...Object.values(presets)].some((costs) => hasCosts(fields, costs));
    return isOurs ? [HASH_LENGTH] : [];
  }
  if (length < HASH_LENGTH) return [HASH_LENGTH];
  return length > HASH_LENGTH && length < LONG_LENGTH ? [LONG_LENGTH] : [];
}

/** The length of a row's hash, and then those that it may have had before a cut. */
export function hashLengthsOf(fields: PasswordHash | undefined, ownCosts: Argon2Costs): number[] {
  return fields ? [fields.hash.length, ...wholeLengthsOf(fields, ownCosts)] : [];
}

// Reading a stored row: Argon2, one of the caller's formats, or one of those wrapped in Argon2.

import { enforceLimits, type Limits } from '../kdf/limits.js';
import { type PasswordHash, parseArgon2 } from './argon2-string.js';
import { explainUnread } from './explain.js';
import type { PasswordFormat, Refuse } from './format.js';
import { enforceCosts, type Reading, readingsOf } from './records.js';
import { parseWrapped } from './wrapped.js';

/** A row has an Argon2 hash, or is an older one, or is wrapped and so has both. */
export interface Row {
  readonly argon2: PasswordHash | undefined;
  readonly older: readonly Reading[];
}

function readOlder(text: string, formats: readonly PasswordFormat[], refuse: Refuse): Reading[] {
  const readings = readingsOf(text, formats, refuse);
  return readings.length > 0 ? readings : refuse(explainUnread(text, formats));
}

/** `text` comes from `cleanRow`. */
export function readUnwrappedRow(
  text: string,
  formats: readonly PasswordFormat[],
  refuse: Refuse,
): Row {
  const argon2 = parseArgon2(text, refuse);
  return { argon2, older: argon2 ? [] : readOlder(text, formats, refuse) };
}

/** The same for a policy, which also reads wrapped rows. */
export function readRow(text: string, formats: readonly PasswordFormat[], refuse: Refuse): Row {
  const wrapped = parseWrapped(text, refuse);
  if (!wrapped) return readUnwrappedRow(text, formats, refuse);
  return { argon2: wrapped.outer, older: readOlder(wrapped.blank, formats, refuse) };
}

export function enforceRowLimits(call: string, { argon2, older }: Row, limits: Limits): void {
  enforceCosts(call, older, limits);
  if (argon2) enforceLimits(call, argon2, limits);
}

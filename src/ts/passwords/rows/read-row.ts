// Reading a stored row: Argon2, one of the caller's formats, or one of those wrapped in Argon2.

import { enforceDemands, enforceLimits, type Limits } from '../../kdf-driver/limits.js';
import { type PasswordHash, parseArgon2 } from './argon2-row.js';
import { explainUnread } from './explain-unread.js';
import type { PasswordFormat, Refuse } from './format-types.js';
import { type OlderRow, readOlderRows } from './older-row.js';
import { withoutEncoding } from './row-text.js';
import { parseWrapped } from './wrapped-row.js';

/** A row has an Argon2 hash, or is an older one, or is wrapped and so has both. */
export interface Row {
  readonly argon2: PasswordHash | undefined;
  readonly older: readonly OlderRow[];
}

function readOlder(text: string, formats: readonly PasswordFormat[], refuse: Refuse): OlderRow[] {
  const rows = readOlderRows(withoutEncoding(text), formats, refuse);
  return rows.length > 0 ? rows : refuse(explainUnread(text, formats));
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

/** Reads a row for a policy, which also takes wrapped rows. */
export function readRow(text: string, formats: readonly PasswordFormat[], refuse: Refuse): Row {
  const wrapped = parseWrapped(text, refuse);
  if (!wrapped) return readUnwrappedRow(text, formats, refuse);
  return { argon2: wrapped.outer, older: readOlder(wrapped.blank, formats, refuse) };
}

export function enforceRowLimits(call: string, { argon2, older }: Row, limits: Limits): void {
  for (const { record } of older) enforceDemands(call, record.scheme, record.costs ?? {}, limits);
  if (argon2) enforceLimits(call, argon2, limits);
}

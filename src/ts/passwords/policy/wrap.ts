// Protecting an older row without its password.
import { areEqual } from '../../common/bytes.js';
import type { JobOptions } from '../../pool/controls.js';
import { type OlderRow, readOlderRows } from '../rows/older-row.js';
import { enforceRowLimits } from '../rows/read-row.js';
import { MAX_STORED_LENGTH, refuserOf, textOfRow } from '../rows/row-text.js';
import { writeWrapped } from '../rows/wrapped-row.js';
import { hashAnew, type Policy, readPolicyRow } from './settings.js';

/**
 * The wrapped row for a digest, which each of `rows` must be able to verify afterwards. The old
 * row is about to be replaced, so that is checked now.
 */
export async function wrapDigest(
  call: string,
  policy: Policy,
  rows: readonly OlderRow[],
  digest: Uint8Array,
  controls: JobOptions,
): Promise<string> {
  const [{ format, record }] = rows as [OlderRow];
  const { blank } = record;
  if (blank === undefined)
    throw new TypeError(
      `${call}: the format ${format} gives no blank, so its rows cannot be wrapped`,
    );
  const refuse = refuserOf(call);
  const readBack = readOlderRows(blank, policy.formats, refuse)
    .filter((row) => row.record.digest.every((byte) => byte === 0))
    .map((row) => row.format);
  if (!rows.every((row) => readBack.includes(row.format)))
    throw new TypeError(
      `${call}: the format ${format} does not read its blank as a row with zeros for its digest`,
    );

  const wrapped = writeWrapped(blank, await hashAnew(call, policy, digest, controls));
  if (wrapped.length > MAX_STORED_LENGTH)
    refuse(`wrapped, it would be longer than ${MAX_STORED_LENGTH} characters`);
  return wrapped;
}

export async function wrap(
  call: string,
  policy: Policy,
  stored: unknown,
  controls: JobOptions,
): Promise<string | null | undefined> {
  if (stored === null || stored === undefined) return stored;
  const [row, refuse] = [readPolicyRow(call, policy, stored), refuserOf(call)];
  if (!row || row.argon2) return textOfRow(call, stored);

  enforceRowLimits(call, row, policy.limits);
  for (const { record } of row.older) if (record.whyAmbiguous) refuse(record.whyAmbiguous);
  const { digest } = (row.older[0] as OlderRow).record;
  if (row.older.some(({ record }) => !areEqual(record.digest, digest)))
    refuse('several formats read it, and disagree on where its hash is; enable only the right one');
  return wrapDigest(call, policy, row.older, digest, controls);
}

// Protecting an older row without its password.
import { areEqual } from '../../common/bytes.js';
import type { JobOptions } from '../../pool/controls.js';
import { enforceCosts, type Reading, readingsOf } from '../records.js';
import { readRow } from '../row.js';
import {
  cleanRow,
  MAX_STORED_LENGTH,
  meansNoPassword,
  refuserOf,
  textOfRow,
} from '../stored-forms.js';
import { writeWrapped } from '../wrapped.js';
import { hashAnew, type Policy } from './policy.js';

/**
 * The wrapped row for a digest, which each of `readings` must be able to verify afterwards. The old
 * row is about to be replaced, so that is checked now.
 */
export async function wrapDigest(
  call: string,
  policy: Policy,
  readings: readonly Reading[],
  digest: Uint8Array,
  controls: JobOptions,
): Promise<string> {
  const [{ format, record }] = readings as [Reading];
  const { blank } = record;
  if (blank === undefined)
    throw new TypeError(
      `${call}: the format ${format} gives no blank, so its rows cannot be wrapped`,
    );
  const refuse = refuserOf(call);
  const readBack = readingsOf(blank, policy.formats, refuse)
    .filter((reading) => reading.record.digest.every((byte) => byte === 0))
    .map((reading) => reading.format);
  if (!readings.every((reading) => readBack.includes(reading.format)))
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
): Promise<string> {
  const [text, refuse] = [cleanRow(call, stored), refuserOf(call)];
  const row = meansNoPassword(text, policy.formats)
    ? undefined
    : readRow(text, policy.formats, refuse);
  if (!row || row.argon2) return textOfRow(call, stored);

  enforceCosts(call, row.older, policy.limits);
  const { digest } = (row.older[0] as Reading).record;
  if (row.older.some(({ record }) => !areEqual(record.digest, digest)))
    refuse('several formats read it, and disagree on where its hash is; enable only the right one');
  return wrapDigest(call, policy, row.older, digest, controls);
}

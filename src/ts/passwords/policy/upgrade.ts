// Replacing an outdated row after a login, in a way that the user's real password survives.
import type { JobOptions } from '../../pool/controls.js';
import type { Match } from '../match.js';
import type { Row } from '../rows/read-row.js';
import { isShortText } from '../unicode.js';
import { hashAnew, isCurrentHash, type Policy } from './settings.js';
import { wrapDigest } from './wrap.js';

/** bcrypt reads this much of a password. */
const SHORTEST_CUT = 72;

/** Whether the user's real password may differ from the one that matched. */
function isInDoubt({ password, text, older, isVariant }: Match): boolean {
  if (isVariant) return true;
  // For a format that does not say: bcrypt cuts a long password, and it and HMAC can lose NULs.
  const byDefault = password.length >= SHORTEST_CUT || password.includes(0);
  return older?.record.isInDoubt?.(password, text !== undefined) ?? byDefault;
}

/** A row of such text, which is in neither NFC nor NFD, matches on no other keyboard. */
const isHalfComposed = (text: string) =>
  isShortText(text) && text !== text.normalize('NFC') && text !== text.normalize('NFD');

/** Undefined if the row is as good as it can be made. */
function rowToStore(
  call: string,
  policy: Policy,
  row: Row,
  match: Match,
  controls: JobOptions,
): Promise<string> | undefined {
  const { password, text, older, olderDigest, secret } = match;
  const isHashCurrent =
    isCurrentHash(policy, row.argon2) && secret === policy.peppers.newest.secret;
  // A wrapped row takes exactly the passwords that the older one took.
  if (older && olderDigest && isInDoubt(match))
    return isHashCurrent ? undefined : wrapDigest(call, policy, [older], olderDigest, controls);
  if (isHashCurrent && !older && !isHalfComposed(text ?? '')) return undefined;
  return hashAnew(call, policy, text ?? password, controls);
}

/** Never fails the login: the next one tries again. */
export async function upgrade(
  call: string,
  policy: Policy,
  row: Row,
  match: Match,
  signal: AbortSignal | undefined,
  save: (hash: string) => unknown,
): Promise<void> {
  try {
    const hash = await rowToStore(call, policy, row, match, { signal });
    if (hash) await save(hash);
  } catch (error) {
    // A client that has left is no fault.
    if (signal?.aborted && error === signal.reason) return;
    (async () => policy.onUpgradeError(error))().catch(() => {});
  }
}

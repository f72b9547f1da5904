// Replacing an outdated row after a login, in a way that the user's real password survives.
import type { JobOptions } from '../../pool/controls.js';
import type { Attempt } from '../attempt.js';
import { isInDoubt, type Match } from '../check.js';
import type { Row } from '../row.js';
import { hashAnew, isCurrentHash, type Policy } from './policy.js';
import { wrapDigest } from './wrap.js';

export interface Login {
  readonly row: Row;
  readonly attempt: Attempt;
  readonly match: Match;
}

/** Undefined if the row is as good as it can be made. */
function betterRow(
  call: string,
  policy: Policy,
  { row, attempt, match }: Login,
  controls: JobOptions,
): Promise<string> | undefined {
  const { password, reading, olderDigest, secret } = match;
  const isHashCurrent =
    isCurrentHash(policy, row.argon2) && secret === policy.peppers.newest.secret;
  // A wrapped row takes exactly the passwords that the older one took.
  if (reading && olderDigest && isInDoubt(match, attempt))
    return isHashCurrent ? undefined : wrapDigest(call, policy, [reading], olderDigest, controls);
  // Not the password as it was typed, but in the Unicode form that the row has always had.
  return isHashCurrent && !reading ? undefined : hashAnew(call, policy, password, controls);
}

/** Never fails the login: the next one tries again. */
export async function upgrade(
  call: string,
  policy: Policy,
  login: Login,
  signal: AbortSignal | undefined,
  save: (hash: string) => unknown,
): Promise<void> {
  try {
    const hash = await betterRow(call, policy, login, { signal });
    if (hash) await save(hash);
  } catch (error) {
    // A client that has left is no fault.
    if (signal?.aborted && error === signal.reason) return;
    (async () => policy.onUpgradeError(error))().catch(() => {});
  }
}

// A login under a policy. Its result, what it stores and when it ends depend only on the row, the
// attempt and the policy. It reads no clock, since that of Cloudflare Workers stands still.
import { startTimer } from '#platform';
import { wipe } from '../../common/bytes.js';
import { watchAbort } from '../../pool/abort.js';
import type { JobOptions } from '../../pool/controls.js';
import { MAX_TIMER_MS } from '../../pool/pool-worker.js';
import { Attempt } from '../attempt.js';
import { findMatch, type Search } from '../match.js';
import { HASH_LENGTH } from '../rows/argon2-row.js';
import { loginRefuserOf } from '../rows/explain-unread.js';
import type { Row } from '../rows/read-row.js';
import { SALT_LENGTH } from '../salt.js';
import { type Policy, readCheckedRow } from './settings.js';
import { upgrade } from './upgrade.js';

const CALL = 'passwords.verify';

export interface LoginOptions extends JobOptions {
  readonly onUpgrade: ((hash: string, previous: unknown) => unknown) | undefined;
}

/** A current row that no password matches. It stands in where there is no other. */
function decoyOf({ costs, peppers }: Policy): Row {
  const [salt, hash] = [new Uint8Array(SALT_LENGTH), new Uint8Array(HASH_LENGTH)];
  const { keyId } = peppers.newest;
  return { argon2: { ...costs, variant: 'argon2id', version: 19, keyId, salt, hash }, older: [] };
}

function searchOf({ limits, peppers }: Policy, row: Row, attempt: Attempt): Search {
  const { argon2 } = row;
  const secrets = argon2 ? peppers.secretsFor(CALL, argon2) : [];
  return { argon2, secrets, candidates: attempt.candidatesFor(row, limits) };
}

async function isRight(
  policy: Policy,
  stored: unknown,
  password: unknown,
  { onUpgrade, ...controls }: LoginOptions,
): Promise<boolean> {
  const { signal } = controls;
  const row =
    readCheckedRow(CALL, policy, stored, loginRefuserOf(CALL, password)) ?? decoyOf(policy);
  const attempt = new Attempt(CALL, password, { triesNfkc: true });
  try {
    const search = searchOf(policy, row, attempt);
    const match = await findMatch(CALL, search, controls);
    if (match) {
      if (onUpgrade)
        await upgrade(CALL, policy, row, match, signal, (hash) => onUpgrade(hash, stored));
      wipe(match.olderDigest);
      return true;
    }
    // Every failure goes through the pool, so that it starts the same workers and meets the same queue.
    const hasUsedPool = search.candidates.some(({ older }) => row.argon2 || older?.record.usesPool);
    if (!hasUsedPool) await findMatch(CALL, searchOf(policy, decoyOf(policy), attempt), { signal });
    return false;
  } finally {
    attempt.wipe();
  }
}

export async function logIn(
  policy: Policy,
  stored: unknown,
  password: unknown,
  options: LoginOptions,
): Promise<boolean> {
  const [{ minimumFailureMs }, { signal }] = [policy, options];
  if (minimumFailureMs === 0) return isRight(policy, stored, password, options);

  let cancelTimer: (() => void) | undefined;
  let unwatch: (() => void) | undefined;
  const deadline = new Promise<void>((resolve) => {
    // Node rounds its clock down, so a timer may fire up to a millisecond early.
    const ms = Math.min(minimumFailureMs + 1, MAX_TIMER_MS);
    cancelTimer = startTimer(ms, resolve, { keepsAlive: true });
    unwatch = signal && watchAbort(signal, resolve);
  });
  try {
    if (await isRight(policy, stored, password, options)) return true;
    if (!signal?.aborted) await deadline;
    if (signal?.aborted) throw signal.reason;
    return false;
  } finally {
    cancelTimer?.();
    unwatch?.();
  }
}

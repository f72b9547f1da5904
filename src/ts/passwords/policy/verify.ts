// A login under a policy. Every failure looks like that of a user who does not exist.
import { wipe } from '../../common/bytes.js';
import type { JobOptions } from '../../pool/controls.js';
import { HASH_LENGTH } from '../argon2-string.js';
import { Attempt } from '../attempt.js';
import { type Check, findMatch, stepsOf } from '../check.js';
import { hashLengthsOf } from '../cut-hashes.js';
import { loginRefuserOf } from '../explain.js';
import { enforceRowLimits, type Row, readRow } from '../row.js';
import { cleanRow, meansNoPassword } from '../stored-forms.js';
import { CheckTimes, LoginTimer, waitUntil } from './failure-time.js';
import { MIN_CURRENT_LENGTH, type Policy } from './policy.js';
import { upgrade } from './upgrade.js';

const CALL = 'passwords.verify';

export interface LoginOptions extends JobOptions {
  readonly onUpgrade: ((hash: string, previous: unknown) => unknown) | undefined;
}

export class Verifier {
  readonly #policy: Policy;
  readonly #times = new CheckTimes();
  /** A current row that no password matches. It is checked where there is no other. */
  readonly #decoy: Check;

  constructor(policy: Policy) {
    this.#policy = policy;
    this.#decoy = this.#checkOf({
      older: [],
      argon2: {
        ...policy.costs,
        variant: 'argon2id',
        version: 19,
        keyId: policy.peppers.newest.keyId,
        salt: new Uint8Array(MIN_CURRENT_LENGTH),
        hash: new Uint8Array(HASH_LENGTH),
      },
    });
  }

  async verify(stored: unknown, password: unknown, options: LoginOptions): Promise<boolean> {
    const timer = new LoginTimer(this.#times);
    const check = this.#read(stored, password);
    const attempt = new Attempt(CALL, password);
    let deadline: number;
    try {
      if (await this.#logIn(check, attempt, stored, options, timer)) return true;
      deadline = await this.#failureDeadline(check, attempt, options, timer);
    } finally {
      attempt.wipe();
    }
    await waitUntil(deadline, options.signal);
    return false;
  }

  #read(stored: unknown, password: unknown): Check {
    const text = cleanRow(CALL, stored ?? '');
    if (meansNoPassword(text, this.#policy.formats)) return this.#decoy;
    const row = readRow(text, this.#policy.formats, loginRefuserOf(CALL, password));
    enforceRowLimits(CALL, row, this.#policy.limits);
    return this.#checkOf(row);
  }

  #checkOf(row: Row): Check {
    const { costs, peppers } = this.#policy;
    const secrets = row.argon2 ? peppers.secretsFor(CALL, row.argon2) : [];
    return { ...row, secrets, hashLengths: hashLengthsOf(row.argon2, costs) };
  }

  async #logIn(
    row: Check,
    attempt: Attempt,
    stored: unknown,
    { onUpgrade, ...controls }: LoginOptions,
    timer: LoginTimer,
  ): Promise<boolean> {
    const isTooLong = row.older.length > 0 && stepsOf(row, attempt).length === 0;
    const check = isTooLong ? this.#decoy : row;
    const match = await findMatch(CALL, check, attempt, controls, timer.runStep);
    if (check === this.#decoy) return false;
    this.#times.addCheck(check);
    if (!match) return false;
    if (onUpgrade) {
      const save = (hash: string) => onUpgrade(hash, stored);
      await upgrade(CALL, this.#policy, { row, attempt, match }, controls.signal, save);
    }
    wipe(match.olderDigest);
    return true;
  }

  async #failureDeadline(
    check: Check,
    attempt: Attempt,
    { signal }: JobOptions,
    timer: LoginTimer,
  ): Promise<number> {
    const decoy = this.#decoy;
    // Where an unknown user's time or wait is not known, the only way to take as long is to do the work.
    const own = stepsOf(check, attempt).map(({ kind }) => kind);
    const isUnmeasured = stepsOf(decoy, attempt).some(
      (step) => !own.includes(step.kind) && this.#times.expectedMs(step) === 0,
    );
    if (isUnmeasured || timer.hasMissedQueue)
      await findMatch(CALL, decoy, attempt, { signal }, timer.runStep);

    return (
      timer.startedAt + Math.max(timer.failureMs(decoy, attempt), this.#policy.minimumFailureMs)
    );
  }
}

// Checking an attempt against a row. Each hash that this computes is a step.
import { areEqual, type Bytes, copyOf, wipe } from '../common/bytes.js';
import type { JobControls, JobOptions } from '../pool/controls.js';
import { recompute } from './argon2-passwords.js';
import type { PasswordHash } from './argon2-string.js';
import type { Attempt } from './attempt.js';
import type { PasswordRecord } from './format.js';
import { checkDigest, type Reading } from './records.js';
import type { Row } from './row.js';
import { refuserOf } from './stored-forms.js';

/** A row, and the ways in which its Argon2 hash may have been computed. */
export interface Check extends Row {
  /** The peppers to try, in order. `undefined` stands for none. */
  readonly secrets: readonly (Bytes | undefined)[];
  /** The lengths to try, from `hashLengthsOf`. */
  readonly hashLengths: readonly number[];
}

export interface CheckStep {
  /** The same for all steps that have the same scheme and costs. */
  readonly kind: string;
  /** In proportion to its time, among the steps of its kind. */
  readonly effort: number;
}

/** Runs one step of a check, and may time it. */
export type RunCheckStep = (
  step: CheckStep,
  compute: (controls: JobControls) => Uint8Array | Promise<Uint8Array>,
  controls: JobOptions,
) => Uint8Array | Promise<Uint8Array>;

/** A password to try. With a reading, it goes through that older scheme first. */
interface Trial {
  readonly password: Uint8Array;
  readonly reading?: Reading;
}

export interface Match extends Trial {
  /** The pepper that the row has. */
  readonly secret: Bytes | undefined;
  /** What the older scheme made of the password. The caller wipes it. */
  readonly olderDigest: Uint8Array | undefined;
}

const NO_SECRET = { secret: undefined };

function trialsOf({ older }: Row, attempt: Attempt): Trial[] {
  if (older.length === 0) return attempt.forms.map((password) => ({ password }));
  return older.flatMap((reading) =>
    attempt.candidatesFor(reading.record).map((password) => ({ password, reading })),
  );
}

const olderKind = ({ format, record }: Reading) =>
  JSON.stringify([format, record.scheme, record.digest.length, record.costs]);

const argon2Kind = ({ variant, memoryKiB, passes, parallelism }: PasswordHash) =>
  `${variant} ${memoryKiB} ${passes} ${parallelism}`;

/** Rows of one kind take the same steps for any attempt. */
export function kindOf({ argon2, older, secrets, hashLengths }: Check): string {
  const readings = older.map((reading) => [olderKind(reading), 'variants' in reading.record]);
  return `${readings} ${argon2 && argon2Kind(argon2)} ${secrets.length * hashLengths.length}`;
}

function stepsOfTrials(
  { argon2, secrets, hashLengths }: Check,
  trials: readonly Trial[],
): CheckStep[] {
  const argon2Steps: CheckStep[] = argon2
    ? Array(secrets.length * hashLengths.length).fill({ kind: argon2Kind(argon2), effort: 1 })
    : [];
  return trials.flatMap(({ password, reading }) => {
    if (!reading) return argon2Steps;
    const effort = reading.record.effort?.(password.length) ?? 1;
    return [{ kind: olderKind(reading), effort }, ...argon2Steps];
  });
}

/** The steps that it takes to find an attempt wrong. */
export function stepsOf(check: Check, attempt: Attempt): CheckStep[] {
  return stepsOfTrials(check, trialsOf(check, attempt));
}

/** The format gets a copy. If it changed our own, an upgrade from those bytes would lock the user out. */
async function computeOlder(
  call: string,
  record: PasswordRecord,
  password: Uint8Array,
  controls: JobOptions,
): Promise<Uint8Array> {
  const copy = copyOf(password, call);
  try {
    return checkDigest(call, await record.compute(copy, controls, call));
  } finally {
    wipe(copy);
  }
}

/** Tries each way in which the attempt could be right. Undefined if it is wrong. */
export async function findMatch(
  call: string,
  check: Check,
  attempt: Attempt,
  { signal, onProgress }: JobOptions,
  runStep: RunCheckStep = (_, compute, controls) => compute(controls),
): Promise<Match | undefined> {
  const { argon2, secrets, hashLengths } = check;
  const trials = trialsOf(check, attempt);
  const steps = stepsOfTrials(check, trials);
  let stepsBegun = 0;

  /** Each step has an equal share of the progress. */
  function nextStep(compute: Parameters<RunCheckStep>[1]) {
    const index = stepsBegun++;
    return runStep(steps[index] as CheckStep, compute, {
      signal,
      onProgress: onProgress && ((fraction) => onProgress((index + fraction) / steps.length)),
    });
  }

  /** The pepper with which `input` gives the row's Argon2 hash, if there is one. */
  async function findSecret(fields: PasswordHash, input: Uint8Array) {
    for (const length of hashLengths) {
      for (const secret of secrets) {
        const hash = await nextStep((controls) =>
          recompute(call, fields, input, secret, controls, length),
        );
        const matches = areEqual(hash.subarray(0, fields.hash.length), fields.hash);
        wipe(hash);
        if (matches && length === fields.hash.length) return { secret };
        if (matches)
          refuserOf(call)(
            `it was cut off, as by a column that is too narrow: its hash has ${fields.hash.length} of ${length} bytes`,
          );
      }
    }
    return undefined;
  }

  async function runTrial(trial: Trial): Promise<Match | undefined> {
    const { password, reading } = trial;
    const olderDigest =
      reading &&
      (await nextStep((controls) => computeOlder(call, reading.record, password, controls)));
    try {
      const input = olderDigest ?? password;
      const found = argon2
        ? await findSecret(argon2, input)
        : areEqual(input, checkDigest(call, (reading as Reading).record.digest)) && NO_SECRET;
      if (!found) return undefined;
      if (stepsBegun < steps.length) onProgress?.(1);
      return { ...trial, ...found, olderDigest: olderDigest && copyOf(olderDigest, call) };
    } finally {
      wipe(olderDigest);
    }
  }

  for (const trial of trials) {
    const match = await runTrial(trial);
    if (match) return match;
  }
  return undefined;
}

/** bcrypt reads this much of a password. */
const SHORTEST_CUT = 72;

/** For a format that does not say: bcrypt cuts a long password, and it and HMAC can lose NULs. */
const isInDoubtByDefault = (password: Uint8Array) =>
  password.length >= SHORTEST_CUT || password.includes(0);

/**
 * Whether the user's real password may differ from the one that matched. A new hash of it could then
 * lock the user out.
 */
export function isInDoubt({ password, reading }: Match, attempt: Attempt): boolean {
  if (!reading) return false;
  const isVariant = !attempt.forms.includes(password);
  return (
    isVariant ||
    (reading.record.isInDoubt?.(password, attempt.isText) ?? isInDoubtByDefault(password))
  );
}

// Trying an attempt's candidates against a row.
import { areEqual, type Bytes, copyOf, wipe } from '../common/bytes.js';
import type { JobOptions } from '../pool/controls.js';
import { recompute } from './argon2-passwords.js';
import type { Candidate } from './attempt.js';
import { lengthBeforeCut, type PasswordHash } from './rows/argon2-row.js';
import { checkDigest, type OlderRow } from './rows/older-row.js';
import { refuserOf } from './rows/row-text.js';

/** What a login has to try. */
export interface Search {
  readonly candidates: readonly Candidate[];
  /** The row's Argon2 hash. Without one, the older scheme's digest decides. */
  readonly argon2: PasswordHash | undefined;
  /** The peppers that the Argon2 hash may have, in order. `undefined` stands for none. */
  readonly secrets: readonly (Bytes | undefined)[];
}

export interface Match extends Candidate {
  /** The pepper that the row has. */
  readonly secret?: Bytes | undefined;
  /** What the older scheme made of the password. The caller wipes it. */
  readonly olderDigest: Uint8Array | undefined;
}

/** The Argon2 hashes to compute of each candidate. Only the first looks for a cut, so that costs one hash. */
function argon2RunsOf({ argon2, secrets }: Search, index: number) {
  if (!argon2) return [];
  const runs = secrets.map((secret) => ({ argon2, secret, length: argon2.hash.length }));
  const length = lengthBeforeCut(argon2);
  const mayBeCut = index === 0 && length > argon2.hash.length;
  return mayBeCut ? [...runs, { argon2, secret: secrets[0], length }] : runs;
}

/** The format gets a copy. If it changed our own, an upgrade from those bytes would lock the user out. */
async function computeOlder(
  call: string,
  { record }: OlderRow,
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

/** Undefined if the attempt is wrong. */
export async function findMatch(
  call: string,
  search: Search,
  { signal, onProgress }: JobOptions,
): Promise<Match | undefined> {
  const hashCount = search.candidates.reduce(
    (sum, { older }, index) => sum + (older ? 1 : 0) + argon2RunsOf(search, index).length,
    0,
  );
  let hashesBegun = 0;

  /** Gives each hash an equal share of the progress. */
  function nextControls(): JobOptions {
    const before = hashesBegun++;
    const share = (fraction: number) => onProgress?.((before + fraction) / hashCount);
    return { signal, onProgress: onProgress && share };
  }

  async function findSecret(input: Uint8Array, index: number) {
    for (const { argon2, secret, length } of argon2RunsOf(search, index)) {
      const hash = await recompute(call, argon2, input, secret, nextControls(), length);
      const matches = areEqual(hash.subarray(0, argon2.hash.length), argon2.hash);
      wipe(hash);
      if (matches && length === argon2.hash.length) return { secret };
      if (matches)
        refuserOf(call)(
          `it was cut off, as by a column that is too narrow: its hash has ${argon2.hash.length} of ${length} bytes`,
        );
    }
    return undefined;
  }

  for (const [index, candidate] of search.candidates.entries()) {
    const { password, older } = candidate;
    const digest = older && (await computeOlder(call, older, password, nextControls()));
    try {
      const found =
        digest && !search.argon2
          ? areEqual(digest, checkDigest(call, older.record.digest)) && { secret: undefined }
          : await findSecret(digest ?? password, index);
      if (!found) continue;
      if (hashesBegun < hashCount) onProgress?.(1);
      return { ...candidate, ...found, olderDigest: digest && copyOf(digest, call) };
    } finally {
      wipe(digest);
    }
  }
  return undefined;
}

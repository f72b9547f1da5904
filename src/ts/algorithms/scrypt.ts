// scrypt: its job, and the public calls.
import kernel from '#kdf-kernel/scrypt';
import { checkKdfArguments } from '../common/arguments.js';
import type { Bytes, Input, Range } from '../common/bytes.js';
import { HashlanesError } from '../common/errors.js';
import { readInteger, readOptions } from '../common/options.js';
import { copyInputs, kdfJob } from '../kdf-driver/job.js';
import {
  type Demands,
  enforceDemands,
  enforceOutputLimit,
  type LimitsOption,
  readLimits,
} from '../kdf-driver/limits.js';
import { submitForKey } from '../pool/api.js';
import { CONTROL_NAMES, type JobOptions, readControls } from '../pool/controls.js';
import type { JobSpec } from '../task/contract.js';
import { runSync } from '../task/run-sync.js';
import { KNOWN_ANSWER, memoryKiBOf, planScrypt, type ScryptCosts } from './scrypt-plan.js';

/** Options of `scryptSync`. The three costs are required, because a changed default would change your keys. */
export interface ScryptSyncOptions
  extends ScryptCosts,
    LimitsOption,
    Pick<JobOptions, 'onProgress'> {
  /** The length of the result in bytes. Default: 32. A short result is the start of a longer one. */
  outputLength?: number | undefined;
}

/** Options of `scrypt`. The three costs are required. */
export interface ScryptOptions extends ScryptSyncOptions, JobOptions {}

/** All that scrypt takes besides the password and the salt. */
export interface ScryptParameters extends ScryptCosts {
  readonly outputLength: number;
}

const NAMES = ['N', 'r', 'p', 'outputLength', 'limits'] as const;
const OUTPUT_LENGTHS: Range = [1, 0xffff_ffff];

/** RFC 7914 section 2 keeps `r * p` below 2^30. */
const MAX_R_TIMES_P = 0x3fff_ffff;

/** The job for checked costs. Throws `OUT_OF_MEMORY` if even one thread would need more than 4 GiB. */
export function scryptJob(
  call: string,
  { N, r, p, outputLength }: ScryptParameters,
  password: unknown,
  salt: unknown,
): JobSpec {
  const costs = { N, r, p };
  const [leastKiB, maxKiB] = [memoryKiBOf(costs, 1), (2 ** 32 - kernel.layout.job.workArea) / 1024];
  if (leastKiB > maxKiB) {
    const need = `N = ${N}, r = ${r} and p = ${p} need ${leastKiB} KiB`;
    const limit = `32-bit WebAssembly has room for ${maxKiB}`;
    throw new HashlanesError('OUT_OF_MEMORY', `${call}: ${need}, and ${limit}`);
  }
  const inputs = copyInputs(call, [
    ['password', password],
    ['salt', salt],
  ]);
  const plan = (maxThreads: number) => planScrypt(costs, maxThreads, maxKiB);
  return kdfJob(call, { kernel, knownAnswer: KNOWN_ANSWER, inputs, outputLength, plan });
}

/** The RFC also demands `N < 2^(16 * r)`. Ethereum's key files break that rule, so it is not enforced. */
export function readScryptCosts(
  call: string,
  given: Partial<Record<keyof ScryptCosts, unknown>>,
): ScryptCosts {
  const N = readInteger(call, 'N', given.N, [2, Number.MAX_SAFE_INTEGER]);
  if (!/^10*$/.test(N.toString(2)))
    throw new RangeError(`${call}: N must be a power of two, got ${N}`);
  const r = readInteger(call, 'r', given.r, [1, MAX_R_TIMES_P]);
  const p = readInteger(call, 'p', given.p, [1, MAX_R_TIMES_P]);
  if (r * p > MAX_R_TIMES_P)
    throw new RangeError(`${call}: r * p must be below 2^30, got ${r} * ${p}`);
  return { N, r, p };
}

export const scryptDemands = ({ N, r, p }: ScryptCosts): Demands => ({
  maxScryptMemoryKiB: (N * r) / 8,
  maxScryptBlocksKiB: (r * p) / 8,
  maxScryptWork: N * r * p,
});

function readParameters(
  call: string,
  given: Partial<Record<(typeof NAMES)[number], unknown>>,
): ScryptParameters {
  const { outputLength = 32 } = given;
  const costs = readScryptCosts(call, given);
  const length = readInteger(call, 'outputLength', outputLength, OUTPUT_LENGTHS);
  if (given.limits !== undefined) {
    const limits = readLimits(call, given.limits);
    enforceDemands(call, 'scrypt', scryptDemands(costs), limits);
    enforceOutputLimit(call, length, limits, 'maxScryptBlocksKiB');
  }
  return { ...costs, outputLength: length };
}

/**
 * Derives a key with scrypt (RFC 7914), off the calling thread. Choose it to match existing data, and
 * `argon2id` for new. It reads memory at addresses that depend on the password.
 *
 * @example
 * const key = await scrypt(password, salt, { N: 2 ** 17, r: 8, p: 1 });
 */
export function scrypt(password: Input, salt: Input, options: ScryptOptions): Promise<Bytes>;
export async function scrypt(
  password: Input,
  salt: Input,
  options: unknown,
  extra?: unknown,
): Promise<Bytes> {
  const call = 'scrypt';
  checkKdfArguments(call, password, salt, extra);
  const given = readOptions(call, options, [...NAMES, ...CONTROL_NAMES]);
  const controls = readControls(call, given);
  return submitForKey(scryptJob(call, readParameters(call, given), password, salt), controls);
}

/** {@link scrypt} on the calling thread, which it blocks. For scripts and your own workers. */
export function scryptSync(password: Input, salt: Input, options: ScryptSyncOptions): Bytes;
export function scryptSync(password: Input, salt: Input, options: unknown, extra?: unknown): Bytes {
  const call = 'scryptSync';
  checkKdfArguments(call, password, salt, extra);
  const given = readOptions(call, options, [...NAMES, 'onProgress']);
  const { onProgress } = readControls(call, given);
  return runSync(scryptJob(call, readParameters(call, given), password, salt), onProgress);
}

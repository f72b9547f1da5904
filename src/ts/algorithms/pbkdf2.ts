import { refuseExtra } from '../common/arguments.js';
import type { Bytes, Input, Range } from '../common/bytes.js';
import { readInteger, readOptions } from '../common/options.js';
import { readConfig } from '../hash-driver/checked-options.js';
import type { HashSpec } from '../hash-driver/facts.js';
import { hashJob, portableFacts } from '../hash-driver/job-session.js';
import { secureSpecOf } from '../hashers/define-hash.js';
import type { PlainHash } from '../hashers/types.js';
import { type Pbkdf2Parameters, pbkdf2Task } from '../hmac/pbkdf2-task.js';
import { copyInputs } from '../kdf-driver/job.js';
import { enforceDemands, type LimitsOption, readLimits } from '../kdf-driver/limits.js';
import { submitForKey } from '../pool/api.js';
import { CONTROL_NAMES, type JobOptions, readControls } from '../pool/controls.js';
import type { JobSpec } from '../task/contract.js';
import { runSync } from '../task/run-sync.js';

/** Options of `pbkdf2Sync`. */
export interface Pbkdf2SyncOptions extends LimitsOption, Pick<JobOptions, 'onProgress'> {
  /**
   * How often the HMAC is repeated. OWASP asks for 600,000 with SHA-256. It is required, because a
   * changed default would change your keys.
   */
  iterations: number;
  /**
   * The length of the key in bytes. Default: that of the hash's digest. A longer key repeats all
   * the work for each further digest, but an attacker needs only the first.
   */
  outputLength?: number | undefined;
}

/** Options of `pbkdf2`. */
export interface Pbkdf2Options extends Pbkdf2SyncOptions, JobOptions {}

export interface Pbkdf2Costs {
  readonly iterations: number;
  readonly outputLength: number;
}

const NAMES = ['iterations', 'outputLength', 'limits'] as const;
export const ITERATION_COUNTS: Range = [1, 0xffff_ffff];

/** A few seconds. The platform's PBKDF2 cannot be stopped, so after an abort it keeps its worker until then. */
const MAX_PLATFORM_WORK = 10_000_000;

/** The iterations of all the blocks of a key together. */
export const pbkdf2Work = (hashLength: number, { iterations, outputLength }: Pbkdf2Costs) =>
  iterations * Math.ceil(outputLength / hashLength);

/** The job for checked costs. */
export function pbkdf2Job(
  call: string,
  spec: HashSpec,
  costs: Pbkdf2Costs,
  [password, salt]: readonly unknown[],
  { onProgress }: JobOptions,
): JobSpec {
  // The platform's own PBKDF2 reports no progress, and cannot be stopped once it runs.
  const suitsPlatform = !onProgress && pbkdf2Work(spec.outputLength, costs) <= MAX_PLATFORM_WORK;
  const parameters: Pbkdf2Parameters = {
    facts: portableFacts(spec),
    config: readConfig(call, spec, undefined),
    blockLength: spec.blockLength,
    iterations: costs.iterations,
    outputLength: costs.outputLength,
    platformName: suitsPlatform ? spec.platformName : undefined,
  };
  const inputs = copyInputs(call, [
    ['password', password],
    ['salt', salt],
  ]);
  return hashJob(call, pbkdf2Task, parameters, [spec.kernel], inputs);
}

function readCosts(
  call: string,
  { outputLength: hashLength }: HashSpec,
  given: Partial<Record<(typeof NAMES)[number], unknown>>,
): Pbkdf2Costs {
  const { outputLength = hashLength, limits } = given;
  const costs = {
    iterations: readInteger(call, 'iterations', given.iterations, ITERATION_COUNTS),
    outputLength: readInteger(call, 'outputLength', outputLength, [1, 0x4000_0000]),
  };
  if (limits !== undefined)
    enforceDemands(
      call,
      'pbkdf2',
      { maxPbkdf2Work: pbkdf2Work(hashLength, costs) },
      readLimits(call, limits),
    );
  return costs;
}

/**
 * Derives a key with PBKDF2 (RFC 8018), off the calling thread. It needs next to no memory, so
 * graphics cards guess at it quickly: choose it to match existing data, and `argon2id` for new.
 * SHA-1 and SHA-2 run in the platform's own, faster PBKDF2, unless you pass `onProgress`.
 *
 * @example
 * const key = await pbkdf2(sha256, password, salt, { iterations: 600_000 });
 */
export function pbkdf2(
  hash: PlainHash,
  password: Input,
  salt: Input,
  options: Pbkdf2Options,
): Promise<Bytes>;
export async function pbkdf2(
  hash: PlainHash,
  password: Input,
  salt: Input,
  options: unknown,
  extra?: unknown,
): Promise<Bytes> {
  const call = 'pbkdf2';
  const spec = secureSpecOf(call, hash);
  refuseExtra(call, extra);
  const given = readOptions(call, options, [...NAMES, ...CONTROL_NAMES]);
  const costs = readCosts(call, spec, given);
  const controls = readControls(call, given);
  return submitForKey(pbkdf2Job(call, spec, costs, [password, salt], controls), controls);
}

/** {@link pbkdf2} on the calling thread, which it blocks. For scripts and your own workers. */
export function pbkdf2Sync(
  hash: PlainHash,
  password: Input,
  salt: Input,
  options: Pbkdf2SyncOptions,
): Bytes;
export function pbkdf2Sync(
  hash: PlainHash,
  password: Input,
  salt: Input,
  options: unknown,
  extra?: unknown,
): Bytes {
  const call = 'pbkdf2Sync';
  const spec = secureSpecOf(call, hash);
  refuseExtra(call, extra);
  const given = readOptions(call, options, [...NAMES, 'onProgress']);
  const controls = readControls(call, given);
  const costs = readCosts(call, spec, given);
  return runSync(pbkdf2Job(call, spec, costs, [password, salt], controls), controls.onProgress);
}

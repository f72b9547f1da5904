// bcrypt as a job. src/c/bcrypt/bcrypt.c is the other side.
import kernel from '#kdf-kernel/bcrypt';
import { copyInputs, kdfJob } from '../kdf-driver/job.js';
import type { KdfPlan, KnownAnswer } from '../kdf-driver/plan.js';
import type { JobSpec } from '../task/contract.js';

export interface BcryptParameters {
  /** From 4 to 31. There are 2^cost iterations. */
  readonly cost: number;
  /** For `$2x$`, whose writers took the password's bytes as signed. */
  readonly isSignExtended: boolean;
}

/** About half a millisecond. It divides the number of iterations at every cost. */
const ITERATIONS_PER_ROUND = 8;

/** Blowfish's state has 4,168 bytes, which the kernel moves up to a multiple of 1,024. */
const STATE_KIB = 6;

/**
 * One iteration, in which each key schedule replaces only the first 64 words of the state. Whole ones
 * would add a tenth to a hash at cost 4. The answer is by passlib's Blowfish, held to those words.
 */
const KNOWN_ANSWER: KnownAnswer = {
  rounds: 1,
  lanes: 1,
  pieces: 1,
  parameters: [1, 0, 1],
  inputs: ['password', 'sixteen byte slt'],
  output:
    '\x98\x81\xac\x47\x26\x15\xe5\x10\x5c\xab\x54\x24\x08\x4b\xc6\x2b\x15\x15\x4f\x69\xcc\x5c\x74',
};

/** Gives the 23 bytes of the hash. Only the first 72 bytes of the password count. */
export function bcryptJob(
  call: string,
  { cost, isSignExtended }: BcryptParameters,
  password: unknown,
  salt: unknown,
): JobSpec {
  const inputs = copyInputs(call, [
    ['password', password],
    ['salt', salt, [16, 16]],
  ]);
  const plan = (): KdfPlan => ({
    memoryKiB: STATE_KIB,
    threads: 1,
    rounds: 2 ** cost / ITERATIONS_PER_ROUND,
    lanes: 1,
    pieces: 1,
    parameters: [ITERATIONS_PER_ROUND, isSignExtended ? 1 : 0, 0],
  });
  const isQuick = cost <= 10;
  return kdfJob(call, {
    kernel,
    knownAnswer: KNOWN_ANSWER,
    inputs,
    outputLength: 23,
    isQuick,
    plan,
  });
}

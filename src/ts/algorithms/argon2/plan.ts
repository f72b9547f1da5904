// How Argon2's work is cut into parts. src/c/argon2/argon2.c maps them to blocks.
import type { Bytes } from '../../common/bytes.js';
import { type KdfKernel, kdfJob } from '../../kdf-driver/job.js';
import type { KdfPlan, KnownAnswer } from '../../kdf-driver/plan.js';
import type { JobSpec } from '../../task/contract.js';
import { type Argon2Parameters, VARIANTS } from './parameters.js';

const SLICES = 4;

// Below these sizes, calling in a helper and meeting it after each slice take longer than it saves.
const MIN_SHARED_SEGMENT_BLOCKS = 16;
const MIN_SHARED_WORK_BLOCKS = 4096;

/** From this size on, a thread computes two lanes together, so that their cache misses overlap. */
const MIN_PAIRED_KIB = 32_768;

/** A piece is a whole number of the kernel's steps. */
const BLOCKS_PER_STEP = 512;
const MAX_PIECES = 16;

/**
 * Lanes go in pairs if that leaves a pair for each thread. Where they still outnumber the threads,
 * segments come in pieces, so that a faster core can do more of each slice.
 */
export function planArgon2(argon2: Argon2Parameters, maxThreads: number): KdfPlan {
  const { memoryKiB, passes, parallelism, version, variant } = argon2;
  const segmentBlocks = Math.floor(memoryKiB / (SLICES * parallelism));
  const isWorthSharing =
    segmentBlocks >= MIN_SHARED_SEGMENT_BLOCKS && memoryKiB * passes >= MIN_SHARED_WORK_BLOCKS;
  const threads = isWorthSharing ? Math.min(parallelism, maxThreads) : 1;

  const lanesPerPart = memoryKiB >= MIN_PAIRED_KIB && parallelism >= 2 * threads ? 2 : 1;
  const laneGroups = Math.ceil(parallelism / lanesPerPart);
  const mostPieces = threads > 1 && laneGroups > threads ? MAX_PIECES : 1;
  const pieceBlocks = Math.ceil(segmentBlocks / mostPieces / BLOCKS_PER_STEP) * BLOCKS_PER_STEP;
  const type = VARIANTS.indexOf(variant);
  return {
    memoryKiB,
    threads,
    rounds: passes * SLICES,
    lanes: laneGroups,
    pieces: Math.ceil(segmentBlocks / pieceBlocks),
    parameters: [parallelism, memoryKiB, passes, version, type, lanesPerPart, pieceBlocks],
  };
}

/** Argon2id with 8 KiB, two passes and one lane, by the reference implementation. */
const KNOWN_ANSWER: KnownAnswer = {
  rounds: 8,
  lanes: 1,
  pieces: 1,
  parameters: [1, 8, 2, 19, 2, 1, 512],
  inputs: ['password', 'somesalt', '', ''],
  output: '\xb0\x08\xdb\x83\x55\xb1\xde\x59',
};

/** One call's checked parameters, and its own copies of the inputs. */
export interface Argon2Request {
  readonly call: string;
  readonly parameters: Argon2Parameters;
  readonly inputs: readonly Bytes[];
  /** Whether the request only warms or times the workers, and so must run on one. */
  readonly isRehearsal?: boolean;
}

/** Enough for each of OWASP's sets of costs. */
const MAX_QUICK_BLOCKS = 49_152;

export function jobOf(
  { call, parameters, inputs, isRehearsal }: Argon2Request,
  kernel: KdfKernel,
): JobSpec {
  const { outputLength, memoryKiB, passes } = parameters;
  const isQuick = !isRehearsal && memoryKiB * passes <= MAX_QUICK_BLOCKS;
  const plan = (maxThreads: number) => planArgon2(parameters, maxThreads);
  return kdfJob(call, { kernel, knownAnswer: KNOWN_ANSWER, inputs, outputLength, isQuick, plan });
}

import kernel from '#kdf-kernel/argon2';
import { type Bytes, copyInput, EMPTY, wipe } from '../common/bytes.js';
import type { Order } from '../pool/task.js';
import { selectBuild } from '../wasm/select.js';
import { MAX_SEATS } from './kernel.js';
import { type Argon2Parameters, INPUT_LENGTHS, SALT_LENGTHS } from './parameters.js';
import { argon2Task, segmentBlocks } from './task.js';

// Below these sizes, calling in a helper and meeting it after each slice take longer than it saves.
const MIN_SHARED_SEGMENT_BLOCKS = 16;
const MIN_SHARED_WORK_BLOCKS = 4096;

/** A smaller memory is paged in before a helper has started. */
const MIN_PAGED_IN_KIB = 32_768;

/** Argon2's byte strings as the caller gave them, not yet checked. */
interface Argon2Inputs {
  readonly password: unknown;
  readonly salt: unknown;
  readonly secret?: unknown;
  readonly associatedData?: unknown;
}

/** Checks and copies the inputs, and describes the work for the pool. */
export function orderArgon2(
  call: string,
  parameters: Argon2Parameters,
  { password, salt, secret = EMPTY, associatedData = EMPTY }: Argon2Inputs,
  passwordLengths = INPUT_LENGTHS,
): Order<Argon2Parameters> {
  const { memoryKiB, passes, parallelism } = parameters;
  const inputs: Bytes[] = [];
  try {
    inputs.push(copyInput(call, 'password', password, passwordLengths));
    inputs.push(copyInput(call, 'salt', salt, SALT_LENGTHS));
    inputs.push(copyInput(call, 'secret', secret, INPUT_LENGTHS));
    inputs.push(copyInput(call, 'associatedData', associatedData, INPUT_LENGTHS));
  } catch (error) {
    wipe(...inputs);
    throw error;
  }

  const worthSharing =
    segmentBlocks(parameters) >= MIN_SHARED_SEGMENT_BLOCKS &&
    memoryKiB * passes >= MIN_SHARED_WORK_BLOCKS;
  const width = worthSharing ? Math.min(parallelism, MAX_SEATS) : 1;
  const wantsPagingIn = parallelism === 1 && memoryKiB >= MIN_PAGED_IN_KIB;
  const build = selectBuild(kernel);
  return { call, task: argon2Task, build, parameters, inputs, memoryKiB, width, wantsPagingIn };
}

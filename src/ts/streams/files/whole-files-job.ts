// The calling thread's side of a job that hashes whole files.
import { type Bytes, copyOf, wipe } from '../../common/bytes.js';
import type { HashSpec } from '../../hash-driver/facts.js';
import { hashJob, portableConfig, portableFacts } from '../../hash-driver/job-session.js';
import { HashState } from '../../hashers/state.js';
import { submit } from '../../pool/api.js';
import type { JobOptions } from '../../pool/controls.js';
import {
  DECLINED,
  type KernelStart,
  type WholeFilesParameters,
  wholeFilesTask,
} from '../tasks/whole-files-task.js';

/** The platform's hashes take 10 to 30 ms for this. A login may have to wait for such a job. */
export const MAX_PLATFORM_JOB_BYTES = 0x100_0000;

/** The spec of a hash that the platform computes, or the new state of one that its kernel does. */
export type JobHash = HashSpec | HashState;

export const outputLengthOf = (hash: JobHash) =>
  (hash instanceof HashState ? hash.config : hash).outputLength;

export interface WholeFile {
  readonly length: number;
  readonly digests: Bytes[];
}

/** Options that are byte strings may be secret, so they travel as inputs, which are wiped. */
function startOf({ spec, config, position }: HashState): KernelStart {
  return { facts: portableFacts(spec), config: portableConfig(config), position };
}

/** A result for each file that the job came to, which is `undefined` if the worker declined it. */
export async function hashWholeFiles(
  call: string,
  hashes: readonly JobHash[],
  input: WholeFilesParameters['input'],
  controls: JobOptions,
): Promise<(WholeFile | undefined)[]> {
  const states = hashes.filter((hash) => hash instanceof HashState);
  const outputLengths = hashes.map(outputLengthOf);
  const digestsLength = outputLengths.reduce((sum, length) => sum + length);
  const parameters: WholeFilesParameters = {
    hashes: hashes.map((hash) =>
      hash instanceof HashState ? startOf(hash) : (hash.platformName as string),
    ),
    digestsLength,
    input,
  };
  const inputs = states
    .flatMap(({ chain, pending, config }) => [chain, pending, ...config.values])
    .flatMap((value) => (typeof value === 'number' ? [] : [copyOf(value, call)]));
  // Every job names a kernel, even if it runs none.
  const [kernel = (hashes[0] as HashSpec).kernel, ...more] = states.map(({ spec }) => spec.kernel);
  const job = hashJob(call, wholeFilesTask, parameters, [kernel, ...more], inputs);
  const outputs = await submit({ ...job, isBackground: true }, controls);
  const [all, lengthBytes] = outputs as [Bytes, Bytes];
  const lengths = new Float64Array(
    lengthBytes.buffer,
    0,
    lengthBytes.length / Float64Array.BYTES_PER_ELEMENT,
  );
  const results = Array.from(lengths, (length, index) => {
    let at = index * digestsLength;
    const digests = outputLengths.map((outputLength) => {
      at += outputLength;
      return all.slice(at - outputLength, at);
    });
    return length === DECLINED ? undefined : { length, digests };
  });
  wipe(all);
  return results;
}

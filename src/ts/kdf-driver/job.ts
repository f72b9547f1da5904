import { type Bytes, copyInput, type Range, wipe } from '../common/bytes.js';
import type { JobSpec } from '../task/contract.js';
import type { KdfLayout, Kernel } from '../wasm/kernel.js';
import type { KdfPlan, KnownAnswer } from './plan.js';
import { type KdfParameters, kdfTask } from './task.js';

export type KdfKernel = Kernel<KdfLayout>;

/** One derivation, with its costs checked and its inputs copied. */
export interface Derivation {
  readonly kernel: KdfKernel;
  readonly knownAnswer: KnownAnswer;
  readonly inputs: readonly Bytes[];
  readonly outputLength: number;
  /** As in `JobSpec`. */
  readonly isQuick?: boolean;
  /** The best plan for at most this many threads. */
  plan(maxThreads: number): KdfPlan;
}

/** A kernel on kdf.h counts an input's bytes in 32 bits. */
export const INPUT_LENGTHS: Range = [0, 0xffff_ffff];

/** An input's name for errors, what the caller gave, and its lengths if not all `INPUT_LENGTHS`. */
type NamedInput = readonly [name: string, value: unknown, lengths?: Range | undefined];

/** Private copies of a job's inputs. If one is refused, the others are wiped. */
export function copyInputs(call: string, inputs: readonly NamedInput[]): Bytes[] {
  const copies: Bytes[] = [];
  try {
    for (const [name, value, lengths = INPUT_LENGTHS] of inputs)
      copies.push(copyInput(call, name, value, lengths));
    return copies;
  } catch (error) {
    wipe(...copies);
    throw error;
  }
}

/** The job whose one output is the key. */
export function kdfJob(call: string, derivation: Derivation): JobSpec<KdfParameters> {
  const { kernel, knownAnswer, inputs, outputLength, isQuick, plan } = derivation;
  const { layout } = kernel;
  return {
    call,
    task: kdfTask,
    kernel,
    inputs,
    isQuick,
    plan(maxThreads) {
      const work = plan(Math.min(maxThreads, layout.maxThreads));
      const { memoryKiB, threads } = work;
      return { parameters: { layout, work, outputLength, knownAnswer }, memoryKiB, threads };
    },
  };
}

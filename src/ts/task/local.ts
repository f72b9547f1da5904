// Jobs on the calling thread.
import type { Bytes } from '../common/bytes.js';
import { Arena } from '../wasm/arena.js';
import { buildFor, distrust } from '../wasm/choose-build.js';
import { compile } from '../wasm/compile.js';
import { whenMemoryIsRefused } from '../wasm/memory.js';
import {
  type JobSpec,
  type ProgressCallback,
  type Steps,
  type TaskContext,
  WRONG_ANSWER,
} from './contract.js';
import { execute, runPartsInOrder } from './steps.js';

/**
 * The last job's arena, held weakly so that it can be freed. It is unset while a job uses it, since a
 * callback may start another job.
 */
let spare: WeakRef<Arena> | undefined;

const releaseSpareArena = () => spare?.deref()?.release();

export const spareArenaKiB = () => spare?.deref()?.sizeKiB ?? 0;

export interface LocalOptions {
  readonly onProgress?: ProgressCallback | undefined;
  readonly runner: 'inline' | 'sync';
  readonly isStopped?: () => boolean;
  /** How far the memory may grow for later jobs. Default: not at all. */
  readonly capacityKiB?: number;
  /** Gets a function that wipes each thing that the job takes into use. */
  readonly recoveries?: (() => void)[];
}

/** The steps of a job on this thread alone. The caller wipes the inputs. */
export function* executeHere(
  { call, task, kernel, moreKernels = [], inputs, plan }: JobSpec,
  { runner, onProgress, isStopped, capacityKiB = 0, recoveries }: LocalOptions,
): Steps<Bytes[] | undefined> {
  const { parameters, memoryKiB } = plan(1);
  let arena: Arena | undefined;
  recoveries?.push(() => arena?.wipeAndRelease());
  try {
    for (;;) {
      const build = buildFor(kernel);
      const module = compile(call, build);
      const context: TaskContext = {
        call,
        runner,
        modules: [module, ...moreKernels.map((more) => compile(call, buildFor(more)))],
        open(layout) {
          arena ??= spare?.deref() ?? new Arena();
          spare = undefined;
          const request = { memoryKiB, capacityKiB, isShared: false };
          return arena.open(call, request, module, layout);
        },
        runParts: runPartsInOrder,
        stopHelpers: () => [],
      };
      try {
        const steps = task.start(parameters, inputs, context);
        if (steps.recover) recoveries?.push(steps.recover);
        return yield* execute(steps, onProgress, isStopped);
      } catch (error) {
        if (error !== WRONG_ANSWER) throw error;
        distrust(call, kernel, build);
      }
    }
  } finally {
    // workerd has no WeakRef at earlier compatibility dates.
    if (arena && globalThis.WeakRef) spare = new WeakRef(arena);
    whenMemoryIsRefused(releaseSpareArena);
  }
}

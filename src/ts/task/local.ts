// Jobs on the calling thread.
import { type Bytes, wipe } from '../common/bytes.js';
import { Arena } from '../wasm/arena.js';
import { compile } from '../wasm/compile.js';
import { whenMemoryIsRefused } from '../wasm/memory.js';
import { distrust, selectBuild } from '../wasm/select.js';
import {
  type JobSpec,
  type ProgressCallback,
  type Steps,
  type TaskContext,
  WRONG_ANSWER,
} from './contract.js';
import { checkFits } from './memory-limit.js';
import { execute, runAtOnce, runPartsInOrder } from './steps.js';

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
}

/** The steps of a job on this thread alone. The caller wipes the inputs. */
export function* executeHere(
  { call, task, kernel, inputs, plan }: JobSpec,
  { runner, onProgress, isStopped, capacityKiB = 0 }: LocalOptions,
): Steps<Bytes[] | undefined> {
  const { parameters, memoryKiB } = plan(1);
  let arena: Arena | undefined;
  try {
    for (;;) {
      const build = selectBuild(kernel);
      const module = compile(call, build);
      const context: TaskContext = {
        call,
        runner,
        module,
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
        return yield* execute(task.start(parameters, inputs, context), onProgress, isStopped);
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

/** Does a job in one go and outside the queue, and gives its one output. */
export function runSync(spec: JobSpec, callback?: ProgressCallback): Bytes {
  let output: Bytes | undefined;
  let reported = 0;
  // A job that is redone starts again from 0, and progress must not fall.
  function onProgress(fraction: number): void {
    if (fraction <= reported) return;
    reported = fraction;
    callback?.(fraction);
  }
  try {
    checkFits(spec.call, spec.plan(1).memoryKiB, spareArenaKiB);
    [output] = runAtOnce(
      executeHere(spec, { runner: 'sync', onProgress: callback && onProgress }),
    ) as Bytes[];
    onProgress(1);
    return output as Bytes;
  } catch (error) {
    wipe(output);
    throw error;
  } finally {
    wipe(...spec.inputs);
  }
}

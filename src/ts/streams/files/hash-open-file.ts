// Chooses who reads and hashes a long range of an open file.

import type { HashSpec } from '../../hash-driver/facts.js';
import type { FileRange, OpenFile } from '../../platform/types.js';
import { submit } from '../../pool/api.js';
import { sinkFor } from '../choose-sink.js';
import { hashRange } from '../pipeline/hash-range.js';
import type { Progress } from '../progress.js';
import { pump } from '../pump/pump.js';
import type { Targets } from '../targets.js';
import { type NativeParameters, nativeTask } from '../tasks/whole-files-task.js';
import { fileSource, sliceOf } from './file-source.js';

/** The platform's hashes take 10 to 30 ms for this. A login may have to wait for such a job. */
const MAX_NATIVE_JOB_BYTES = 0x100_0000;

/**
 * For more, they run on the calling thread. They are at most four times as fast as a kernel, so any
 * further range gains more from a worker's core.
 */
const MAX_RANGES_HERE = 4;

let rangesHere = 0;

async function hashOnWorkers(
  call: string,
  targets: Targets,
  range: FileRange,
  progress: Progress,
): Promise<void> {
  const { states, nativeSpecs } = targets;
  const stopper = new AbortController();

  let counted = 0;
  function onProgress(fraction: number): void {
    const bytes = Math.floor(fraction * (range.end - range.start));
    progress.add(bytes - counted);
    counted = bytes;
  }
  // Where there are kernels too, those tell the progress.
  const controls = {
    signal: stopper.signal,
    onProgress: states.length > 0 ? undefined : onProgress,
  };

  async function hashNatively({ kernel }: HashSpec): Promise<void> {
    const parameters: NativeParameters = {
      names: nativeSpecs.map(({ nativeName }) => nativeName as string),
      range,
    };
    const plan = () => ({ parameters, memoryKiB: 0, threads: 1 });
    const spec = { call, task: nativeTask, kernel, inputs: [], plan, isBackground: true };
    targets.takeNativeDigests(await submit(spec, controls));
  }

  const natively = nativeSpecs[0] && hashNatively(nativeSpecs[0]);
  natively?.catch(() => {}); // It is awaited in its turn.
  try {
    if (states.length > 0) await hashRange(call, states, range, progress);
    await progress.wait(() => natively);
  } finally {
    stopper.abort();
  }
}

/** The range is all the input that the targets get. */
export async function hashOpenFile(
  call: string,
  targets: Targets,
  file: OpenFile,
  [start, end]: readonly [number, number],
  progress: Progress,
): Promise<void> {
  const fitsInJob = end - start <= MAX_NATIVE_JOB_BYTES;
  if (fitsInJob || rangesHere < MAX_RANGES_HERE) targets.preferNative();
  if (fitsInJob || targets.natives.length === 0)
    return hashOnWorkers(call, targets, { file: file.descriptor, start, end }, progress);
  rangesHere++;
  try {
    await pump(
      call,
      fileSource(call, sliceOf(file, start, end)),
      sinkFor(call, targets, 0),
      progress,
    );
  } finally {
    rangesHere--;
  }
}

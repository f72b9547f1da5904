// Chooses who reads and hashes a long range of an open file.
import type { FileRange, OpenFile } from '../../platform/types.js';
import { sinkFor } from '../choose-sink.js';
import { hashRange } from '../pipeline/hash-range.js';
import type { Progress } from '../progress.js';
import { pump } from '../pump/pump.js';
import type { Targets } from '../targets.js';
import { fileSource, sliceOf } from './file-source.js';
import { hashWholeFiles, MAX_PLATFORM_JOB_BYTES, type WholeFile } from './whole-files-job.js';

async function hashOnWorkers(
  call: string,
  targets: Targets,
  range: FileRange,
  progress: Progress,
): Promise<void> {
  const { states, platformSpecs } = targets;
  const stopper = new AbortController();

  let counted = 0;
  function onProgress(fraction: number): void {
    const bytes = Math.floor(fraction * (range.end - range.start));
    progress.add(bytes - counted);
    counted = bytes;
  }

  async function hashOnPlatform(): Promise<void> {
    // Where there are kernels too, those tell the progress.
    const controls = {
      signal: stopper.signal,
      onProgress: states.length > 0 ? undefined : onProgress,
    };
    const [result] = await hashWholeFiles(call, platformSpecs, range, controls);
    targets.takePlatformDigests((result as WholeFile).digests);
  }

  const onPlatform = platformSpecs[0] && hashOnPlatform();
  onPlatform?.catch(() => {}); // The job is awaited after the kernels' work.
  try {
    if (states.length > 0) await hashRange(call, states, range, progress);
    await progress.wait(() => onPlatform);
  } finally {
    stopper.abort();
  }
}

/** The range is all the input that the targets get. */
export function hashOpenFile(
  call: string,
  targets: Targets,
  file: OpenFile,
  [start, end]: readonly [number, number],
  progress: Progress,
): Promise<void> {
  targets.preferPlatform();
  // The platform's hash cannot move between threads, and a long job would keep a worker from logins.
  if (targets.platformHashes.length > 0 && end - start > MAX_PLATFORM_JOB_BYTES)
    return pump(
      call,
      fileSource(call, sliceOf(file, start, end)),
      sinkFor(call, targets, 0),
      progress,
    );
  return hashOnWorkers(call, targets, { file: file.descriptor, start, end }, progress);
}

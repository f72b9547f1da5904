// Opens files for hashing, only so many at a time: a process has a limited number of descriptors.
import { holdFile, openFile } from '#platform';
import { Queue } from '../../common/queue.js';
import type { OpenFile } from '../../platform/types.js';
import type { Progress } from '../progress.js';
import { isSliceOver, nextSlice } from '../pump/pacer.js';

/** Well under the 256 that macOS allows by default, and enough to keep a disk and eight workers busy. */
const MAX_OPEN_FILES = 32;

let openCount = 0;
const waiting = /* @__PURE__ */ new Queue<() => void>();

function giveUpSlot(): void {
  const wake = waiting.shift();
  if (wake) wake();
  else openCount--;
}

async function takeSlot(progress: Progress): Promise<void> {
  if (openCount < MAX_OPEN_FILES) return void openCount++;
  let hasSlot = false;
  let leave: (() => void) | undefined;
  try {
    await progress.wait(
      () =>
        new Promise<void>((resolve) => {
          leave = waiting.add(() => {
            hasSlot = true;
            resolve();
          });
        }),
    );
  } catch (error) {
    if (hasSlot) giveUpSlot();
    else leave?.();
    throw error;
  }
}

/**
 * Lends an open file to `use`, and closes it afterwards. An abort does not wait for the opening.
 * `use` calls `leaveSlot` before it waits for anything but the file, so that it holds up no other.
 */
export async function withFile<Result>(
  source: unknown,
  progress: Progress,
  use: (file: OpenFile, leaveSlot: () => void) => Promise<Result>,
): Promise<Result> {
  const release = holdFile(source);
  let hasSlot = false;
  function leaveSlot(): void {
    release();
    if (hasSlot) giveUpSlot();
    hasSlot = false;
  }
  let opening: Promise<OpenFile> | undefined;
  let file: OpenFile | undefined;
  try {
    await takeSlot(progress);
    hasSlot = true;
    file = await progress.wait(() => (opening = openFile(source, leaveSlot)));
    return await use(file, leaveSlot);
  } finally {
    if (file) await file.close().finally(leaveSlot);
    else
      Promise.resolve(opening)
        .then((late) => late?.close())
        .catch(() => {})
        .finally(leaveSlot);
  }
}

/** Runs `read` in its turn. A browser that is asked to read thousands of files at once stands still. */
export async function withBlob(
  blob: Blob,
  progress: Progress,
  read: () => Promise<void>,
): Promise<void> {
  isSliceOver(); // This begins a slice, so that a burst of calls counts against it.
  await takeSlot(progress);
  let isEndless = false;
  try {
    // Chromium asks the disk for a file's size, and blocks meanwhile.
    if (isSliceOver()) await progress.wait(nextSlice);
    isEndless = blob.size === Infinity; // A pipe in Bun, which may wait for ever.
    if (isEndless) giveUpSlot();
    await read();
  } finally {
    if (!isEndless) giveUpSlot();
  }
}

/** Whether a file ends where its size says, so that threads can each read a range of it. */
export async function endsAtSize(file: OpenFile): Promise<boolean> {
  const { size } = file;
  const hasByteAt = async (position: number) => (await file.read(new Uint8Array(1), position)) > 0;
  return !!size && (await hasByteAt(size - 1)) && !(await hasByteAt(size));
}

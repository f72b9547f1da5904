// Opens files for hashing, only so many at a time: a process has a limited number of descriptors.
import { holdFile, openFile } from '#platform';
import { Queue } from '../../common/queue.js';
import type { OpenFile } from '../../platform/types.js';
import type { Progress } from '../progress.js';

/** Well under the 256 that macOS allows by default, and enough to keep a disk and eight workers busy. */
const MAX_OPEN_FILES = 32;

let openCount = 0;
const waiting = /* @__PURE__ */ new Queue<{ wake(): void }>();

function giveUpTurn(): void {
  const next = waiting.first;
  if (next) next.wake();
  else openCount--;
}

async function takeTurn(progress: Progress): Promise<void> {
  if (openCount < MAX_OPEN_FILES) return void openCount++;
  let hasTurn = false;
  let leave: (() => void) | undefined;
  try {
    await progress.wait(
      () =>
        new Promise<void>((resolve) => {
          leave = waiting.add({
            wake() {
              leave?.();
              hasTurn = true;
              resolve();
            },
          });
        }),
    );
  } catch (error) {
    if (hasTurn) giveUpTurn();
    else leave?.();
    throw error;
  }
}

/**
 * Lends an open file to `use`, and closes it afterwards. An abort does not wait for the opening.
 * `use` calls `leaveTurn` before it waits for anything but the file, so that it holds up no other.
 */
export async function withFile<Result>(
  source: unknown,
  progress: Progress,
  use: (file: OpenFile, leaveTurn: () => void) => Promise<Result>,
): Promise<Result> {
  const release = holdFile(source);
  let hasTurn = false;
  function leaveTurn(): void {
    release();
    if (hasTurn) giveUpTurn();
    hasTurn = false;
  }
  let opening: Promise<OpenFile> | undefined;
  let file: OpenFile | undefined;
  try {
    await takeTurn(progress);
    hasTurn = true;
    file = await progress.wait(() => (opening = openFile(source, leaveTurn)));
    return await use(file, leaveTurn);
  } finally {
    if (file) await file.close().finally(leaveTurn);
    else
      Promise.resolve(opening)
        .then((late) => late?.close())
        .catch(() => {})
        .finally(leaveTurn);
  }
}

/** Whether a file ends where its size says, so that threads can each read a range of it. */
export async function endsAtSize(file: OpenFile): Promise<boolean> {
  const { size } = file;
  const hasByteAt = async (position: number) => (await file.read(new Uint8Array(1), position)) > 0;
  return !!size && (await hasByteAt(size - 1)) && !(await hasByteAt(size));
}

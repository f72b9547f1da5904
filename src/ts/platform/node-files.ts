// Files by their descriptors, which all threads of a process share.
import type { Stats } from 'node:fs';
import { fileChanged } from '../common/errors.js';
import { fs } from './node-modules.js';
import type { Descriptor, FileRange, OpenFile, RangeReader } from './types.js';

/** How long to wait before asking an empty pipe again. */
const PIPE_POLL_MS = 1;

/** What must stay the same while a file is read. The files of /proc claim to be empty, and always new. */
const stampOf = ({ ino, size, mtimeMs }: Stats) => `${ino} ${size} ${size && mtimeMs}`;

function checkStamp({ fd, stamp }: Descriptor): void {
  if (stampOf(fs.fstatSync(fd)) !== stamp) throw fileChanged();
}

function openPath(path: string | URL, flags: number): Promise<number> {
  return new Promise((resolve, reject) =>
    fs.open(path, flags, (error, fd) => (error ? reject(error) : resolve(fd))),
  );
}

function readInto(fd: number, room: Uint8Array, position: number | null): Promise<number> {
  return new Promise((resolve, reject) =>
    fs.read(fd, room, 0, room.length, position, (error, length) =>
      error ? reject(error) : resolve(length),
    ),
  );
}

function fileOn(fd: number, stats: Stats, isOurs: boolean): OpenFile {
  const descriptor = { fd, stamp: stampOf(stats) };
  const isRegular = stats.isFile();
  let reading: Promise<unknown> | undefined;
  let isClosed = false;

  async function readOrWait(room: Uint8Array, position: number): Promise<number> {
    while (!isClosed) {
      try {
        return await readInto(fd, room, isRegular ? position : null);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
        await new Promise((resolve) => setTimeout(resolve, PIPE_POLL_MS));
      }
    }
    return 0;
  }

  return {
    descriptor,
    size: isRegular ? stats.size : undefined,
    read(room, position) {
      const result = readOrWait(room, position);
      reading = result.catch(() => {});
      return result;
    },
    checkUnchanged() {
      if (isRegular) checkStamp(descriptor);
    },
    async close() {
      isClosed = true;
      if (!isOurs) return;
      await reading; // Until it ends, the number must not be given to another file.
      fs.closeSync(fd);
    },
  };
}

export const isFile = (source: unknown): boolean =>
  typeof source === 'string' ||
  (typeof Object(source).href === 'string' && 'protocol' in Object(source)) ||
  (typeof Object(source).fd === 'number' && typeof Object(source).readFile === 'function');

export async function openFile(source: unknown): Promise<OpenFile> {
  const { fd: givenFd, stat } = Object(source);
  // Through the handle, which says so if it has been closed.
  if (givenFd !== undefined) return fileOn(givenFd, await stat.call(source), false);

  const path = source as string | URL;
  const fd = await openPath(path, fs.constants.O_RDONLY);
  let isKept = false;
  try {
    const stats = fs.fstatSync(fd);
    isKept = !stats.isFIFO() && !stats.isCharacterDevice();
    // A read that waits for a pipe or a terminal cannot be aborted. The first opening has waited for a writer.
    return fileOn(
      isKept ? fd : await openPath(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK),
      stats,
      true,
    );
  } finally {
    if (!isKept) fs.closeSync(fd);
  }
}

export function readRange({ file, start, end }: FileRange, mayBlock: boolean): RangeReader {
  const { fd } = file as Descriptor;
  // This also notices a runtime in which the number means another file on this thread.
  checkStamp(file as Descriptor);
  let at = start;
  return (room) => {
    const piece = room.subarray(0, end - at);
    const position = at;
    at += piece.length;
    // Only at the end of a regular file does a read give less than it was asked for.
    function whole(length: number): Uint8Array {
      if (length < piece.length) throw fileChanged();
      return piece;
    }
    return mayBlock
      ? whole(fs.readSync(fd, piece, 0, piece.length, position))
      : readInto(fd, piece, position).then(whole);
  };
}

/** Node cannot send a file's Blob to a worker, nor Deno any. */
export const canPostBlob = (_blob: Blob): boolean => false;

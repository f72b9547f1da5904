// Files by their descriptors, which all threads of a process share.
import type { Stats } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { fileChanged } from '../../common/errors.js';
import { bun, deno } from '../engine.js';
import type { Descriptor, FileRange, OpenFile, RangeReader } from '../types.js';
import {
  descriptorReader,
  openPath,
  pipeReader,
  type Reader,
  readInto,
  wouldBlock,
} from './descriptors.js';
import { fs } from './modules.js';

const isOnLinux = () => process.platform === 'linux' && !deno();

/** What must stay the same while a file is read. The files of /proc claim to be empty, and always new. */
const stampOf = ({ dev, ino, size, mtimeMs }: Stats) => `${dev} ${ino} ${size} ${size && mtimeMs}`;

function checkStamp({ fd, stamp }: Descriptor): void {
  if (stampOf(fs.fstatSync(fd)) !== stamp) throw fileChanged();
}

/** A read of one of these may wait for ever, and could not be aborted meanwhile. */
const isEndless = (stats: Stats) => stats.isFIFO() || stats.isCharacterDevice();

const openWithoutBlocking = (path: string | URL) =>
  openPath(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);

function fileOn(fd: number, stats: Stats, { read, close }: Reader): OpenFile {
  const descriptor = { fd, stamp: stampOf(stats) };
  const isRegular = stats.isFile();
  return {
    descriptor,
    size: isRegular ? stats.size : undefined,
    read: (room, position) => read(room, isRegular ? position : null),
    checkUnchanged() {
      if (isRegular) checkStamp(descriptor);
    },
    close,
  };
}

/** Takes over the descriptor, and closes it if this fails. */
function ownFileOn(fd: number, watchesPipes = false): OpenFile {
  try {
    const stats = fs.fstatSync(fd);
    return fileOn(
      fd,
      stats,
      watchesPipes && stats.isFIFO() ? pipeReader(fd) : descriptorReader(fd),
    );
  } catch (error) {
    fs.closeSync(fd);
    throw error;
  }
}

const isHandle = (source: unknown): source is FileHandle =>
  typeof Object(source).fd === 'number' && typeof Object(source).readFile === 'function';

export const isFile = (source: unknown): boolean =>
  typeof source === 'string' ||
  (typeof Object(source).href === 'string' && 'protocol' in Object(source)) ||
  isHandle(source);

/**
 * A handle's `close` waits for its pending operations. The only one that we can keep pending is to
 * append chunks that never come, which writes nothing. Only Node is trusted to see it that way.
 */
export function holdFile(source: unknown): () => void {
  if (!isHandle(source) || bun() || deno()) return () => {};
  let release!: () => void;
  const end = new Promise((resolve) => {
    release = () => resolve({ done: true });
  });
  const noChunks = { [Symbol.asyncIterator]: () => ({ next: () => end }) };
  source.appendFile?.(noChunks as unknown as Uint8Array).catch(() => {});
  return release;
}

async function openHandle(handle: FileHandle, onEndless: () => void): Promise<OpenFile> {
  const { fd } = handle;
  // Always through the handle, which says so if it has been closed.
  const stats = await handle.stat();
  const read: Reader['read'] = async (room, position) =>
    (await handle.read(room, 0, room.length, position)).bytesRead;
  const file = fileOn(fd, stats, { read, async close() {} });
  if (!isEndless(stats)) return file;
  // The handle's own reads would each wait in one of the four threads that all files share.
  const reopened =
    isOnLinux() && (await openWithoutBlocking(`/proc/self/fd/${fd}`).catch(() => {}));
  onEndless();
  return reopened ? ownFileOn(reopened) : file;
}

/** Opens without waiting for a pipe's writer. Only a file that another program has leased is waited for. */
async function openOnLinux(path: string | URL, onEndless: () => void): Promise<OpenFile> {
  const fd = await openWithoutBlocking(path).catch((error) => {
    if (!wouldBlock(error)) throw error;
    return openPath(path, fs.constants.O_RDONLY);
  });
  const file = ownFileOn(fd, true);
  if (file.size === undefined) onEndless();
  return file;
}

/** Outside Linux, and in Deno, only a blocking `open` tells that a pipe's writer has come. */
async function openElsewhere(path: string | URL, onEndless: () => void): Promise<OpenFile> {
  const isWaitedFor = await fs.promises.stat(path).then(isEndless, () => false);
  if (isWaitedFor) onEndless();
  const fd = await openPath(path, fs.constants.O_RDONLY);
  if (!isWaitedFor) return ownFileOn(fd);
  return ownFileOn(await openWithoutBlocking(path).finally(() => fs.closeSync(fd)));
}

export function openFile(source: unknown, onEndless: () => void): Promise<OpenFile> {
  if (isHandle(source)) return openHandle(source, onEndless);
  return (isOnLinux() ? openOnLinux : openElsewhere)(source as string | URL, onEndless);
}

/** A read may give less than it was asked for, as on FUSE. Only one that gives nothing is the end. */
function checkRead(length: number): number {
  if (length === 0) throw fileChanged();
  return length;
}

function fillSync(fd: number, piece: Uint8Array, position: number): Uint8Array {
  for (let at = 0; at < piece.length; )
    at += checkRead(fs.readSync(fd, piece, at, piece.length - at, position + at));
  return piece;
}

async function fill(fd: number, piece: Uint8Array, position: number): Promise<Uint8Array> {
  for (let at = 0; at < piece.length; )
    at += checkRead(await readInto(fd, piece.subarray(at), position + at));
  return piece;
}

export function readRange({ file, start, end }: FileRange, mayBlock: boolean): RangeReader {
  const descriptor = file as Descriptor;
  let at = start;
  return (room) => {
    // Throws if the file has changed, or if the descriptor's number means another file on this thread.
    checkStamp(descriptor);
    const piece = room.subarray(0, end - at);
    const position = at;
    at += piece.length;
    return (mayBlock ? fillSync : fill)(descriptor.fd, piece, position);
  };
}

/** Node cannot send a file's Blob to a worker, nor Deno any. */
export const canPostBlob = (_blob: Blob): boolean => false;

// A worker's reading of whole files. It blocks, since a trip to Node's file-system pool for each step
// takes several times as long as a small file's whole hash.
import type { Stats } from 'node:fs';
import type { PostedFile, WholeFileReader } from '../types.js';
import { fs } from './modules.js';

/** Our workers start without Node's flags, so under `--permission` they could read what the program may not. */
export const forWorker = (file: unknown, _maxBytes: number): PostedFile | undefined =>
  typeof file === 'string' && !('permission' in process) ? file : undefined;

const isSame = (a: Stats, b: Stats) =>
  a.ino === b.ino && a.dev === b.dev && a.size === b.size && a.mtimeMs === b.mtimeMs;

class WholeFile implements WholeFileReader {
  hasEnded = false;
  readonly #path: string;
  readonly #maxBytes: number;
  #open: { readonly fd: number; readonly stats: Stats } | undefined;
  #position = 0;

  constructor(path: string, maxBytes: number) {
    this.#path = path;
    this.#maxBytes = maxBytes;
  }

  /** Looks before it opens: to open a named pipe and close it again would cut off its writer. */
  #openFile() {
    const stats = fs.statSync(this.#path);
    if (!stats.isFile() || stats.size > this.#maxBytes) throw new Error('it is no small file');
    return { fd: fs.openSync(this.#path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK), stats };
  }

  read(room: Uint8Array): Uint8Array {
    this.#open ??= this.#openFile();
    const { fd, stats } = this.#open;
    const length = fs.readSync(fd, room, 0, room.length, this.#position);
    this.#position += length;
    this.hasEnded = length < room.length && this.#position === stats.size;
    const isAsExpected = this.hasEnded
      ? isSame(stats, fs.fstatSync(fd))
      : length > 0 && this.#position <= stats.size;
    if (!isAsExpected) throw new Error('it has changed, or misreports its size');
    return room.subarray(0, length);
  }

  close(): void {
    if (this.#open) fs.closeSync(this.#open.fd);
  }
}

export function* readWholeFiles(
  files: readonly PostedFile[],
  maxBytes: number,
): Generator<WholeFileReader> {
  for (const path of files) {
    const file = new WholeFile(path as string, maxBytes);
    try {
      yield file;
    } finally {
      file.close();
    }
  }
}

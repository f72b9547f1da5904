// Opening and reading descriptors, as promises. A `FileHandle` would take twice as long for a small file.
import { EMPTY, wipe } from '../../common/bytes.js';
import { bun } from '../engine.js';
import { fs, net } from './modules.js';

export function openPath(path: string | URL, flags: number): Promise<number> {
  return new Promise((resolve, reject) =>
    fs.open(path, flags, (error, fd) => (error ? reject(error) : resolve(fd))),
  );
}

/** Without a position, it goes on from wherever the file is. */
export function readInto(fd: number, room: Uint8Array, position: number | null): Promise<number> {
  return new Promise((resolve, reject) =>
    fs.read(fd, room, 0, room.length, position, (error, length) =>
      error ? reject(error) : resolve(length),
    ),
  );
}

export const wouldBlock = (error: unknown) => (error as NodeJS.ErrnoException).code === 'EAGAIN';

/** Reads a descriptor that the library opened, and closes it. */
export interface Reader {
  read(room: Uint8Array, position: number | null): Promise<number>;
  close(): Promise<void>;
}

/** How long to wait before asking an empty pipe or terminal again. Each wait is twice the last. */
const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [1, 128];

/** A descriptor that does not block is asked again until it has something. */
export function descriptorReader(fd: number): Reader {
  let reading: Promise<unknown> | undefined;
  let isClosed = false;
  return {
    async read(room, position) {
      for (let ms = FIRST_WAIT_MS; !isClosed; ms = Math.min(2 * ms, LONGEST_WAIT_MS)) {
        const result = readInto(fd, room, position);
        reading = result.catch(() => {});
        try {
          return await result;
        } catch (error) {
          if (!wouldBlock(error)) throw error;
          await new Promise((resolve) => setTimeout(resolve, ms));
        }
      }
      return 0;
    },
    async close() {
      isClosed = true;
      await reading; // Until that read ends, the number must not be given to another file.
      fs.closeSync(fd);
    },
  };
}

/** The chunks of a pipe as the event loop gets them, and a function that closes the pipe. */
function watchPipe(fd: number): [AsyncIterator<Uint8Array>, () => void] {
  const reader = bun()?.file(fd).stream().getReader();
  if (reader) {
    const close = () =>
      void reader
        .cancel()
        .finally(() => fs.closeSync(fd))
        .catch(() => {});
    return [{ next: () => reader.read() as Promise<IteratorResult<Uint8Array>> }, close];
  }
  const socket = new (net().Socket)({ fd, readable: true, writable: false });
  return [socket[Symbol.asyncIterator](), () => socket.destroy()];
}

/**
 * Reading a named pipe ourselves would give 0 bytes both before its writer has come and after that
 * has left. Linux tells those apart for an event loop.
 */
export function pipeReader(fd: number): Reader {
  const [chunks, closePipe] = watchPipe(fd);
  let rest: Uint8Array = EMPTY;
  return {
    async read(room) {
      if (rest.length === 0) rest = (await chunks.next()).value ?? EMPTY;
      const piece = rest.subarray(0, room.length);
      room.set(piece);
      wipe(piece);
      rest = rest.subarray(piece.length);
      return piece.length;
    },
    async close() {
      wipe(rest);
      closePipe();
    },
  };
}

import { allocate, wipe } from '../../common/bytes.js';
import { fileChanged } from '../../common/errors.js';
import type { OpenFile } from '../../platform/types.js';
import type { Source } from '../sources/source.js';

const READ_BYTES = 0x10_0000;
/** For what has no size, or claims to be empty as the files of /proc do. */
const UNSIZED_READ_BYTES = 0x1_0000;

export type ReadableFile = Pick<OpenFile, 'size' | 'read' | 'checkUnchanged'>;

/** The bytes of a file from `start` to `end`, as a file of their own. */
export function sliceOf(file: ReadableFile, start: number, end: number): ReadableFile {
  return {
    size: end - start,
    async read(room, position) {
      const at = start + position;
      if (at === end) return 0;
      const length = await file.read(room.subarray(0, end - at), at);
      if (length === 0) throw fileChanged();
      return length;
    },
    checkUnchanged: () => file.checkUnchanged(),
  };
}

/** Reads a file on the calling thread, to its very end, whatever size it claims. */
export function fileSource(call: string, file: ReadableFile): Source {
  const { size = 0 } = file;
  // With a byte to spare, one read shows that a small file has ended.
  const roomBytes = size ? Math.min(Math.max(size + 1, 4096), READ_BYTES) : UNSIZED_READ_BYTES;
  // A long file has two rooms, so that the system reads into one while the other is being hashed.
  const rooms = Array.from({ length: size > roomBytes ? 2 : 1 }, () => allocate(call, roomBytes));
  let position = 0;
  let hasEnded = false;
  let isClosed = false;
  /** The read that is under way. */
  let reading: Promise<Uint8Array> | undefined;

  async function readPiece(): Promise<Uint8Array> {
    const room = rooms.reverse()[0] as Uint8Array;
    const length = hasEnded ? 0 : await file.read(room, position);
    position += length;
    hasEnded = length < room.length && position === size;
    return room.subarray(0, length);
  }
  const wipeRooms = () => wipe(...rooms.map((room) => room.subarray(0, position)));

  return {
    size: size || undefined,
    async read() {
      reading ??= readPiece();
      const piece = await reading;
      reading = rooms.length > 1 && piece.length > 0 && !isClosed ? readPiece() : undefined;
      reading?.catch(() => {}); // The next read hears of it.
      if (piece.length > 0) return { value: piece };
      file.checkUnchanged();
      return { done: true };
    },
    cancel() {},
    close() {
      isClosed = true;
      wipeRooms();
      reading?.then(wipeRooms, wipeRooms);
    },
  };
}

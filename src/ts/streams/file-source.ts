import { allocate, wipe } from '../common/bytes.js';
import type { OpenFile } from '../platform/types.js';
import type { Source } from './types.js';

export const PIECE_BYTES = 0x10_0000;
/** For what has no size, or claims to be empty as the files of /proc do. */
const UNSIZED_PIECE_BYTES = 0x1_0000;

/** Reads a file on the calling thread, to its very end, whatever size it claims. */
export function fileSource(call: string, file: OpenFile): Source {
  const { size } = file;
  // With a byte to spare, one read shows that a small file has ended.
  const room = allocate(
    call,
    size ? Math.min(Math.max(size + 1, 4096), PIECE_BYTES) : UNSIZED_PIECE_BYTES,
  );
  let position = 0;
  let hasEnded = false;
  return {
    size: size || undefined,
    async read() {
      const length = hasEnded ? 0 : await file.read(room, position);
      position += length;
      hasEnded = length < room.length && position === size;
      if (length > 0) return { value: room.subarray(0, length) };
      file.checkUnchanged();
      return { done: true };
    },
    cancel() {},
    close: () => wipe(room.subarray(0, position)),
  };
}

/** Whether a file ends where its size says, so that threads can each read a range of it. */
export async function endsAtSize(file: OpenFile): Promise<boolean> {
  const { size } = file;
  const hasByteAt = async (position: number) => (await file.read(new Uint8Array(1), position)) > 0;
  return !!size && (await hasByteAt(size - 1)) && !(await hasByteAt(size));
}

import { allocate, wipe } from '../../common/bytes.js';
import type { OpenFile } from '../../platform/types.js';
import type { Source } from '../sources/source.js';

const READ_BYTES = 0x10_0000;
/** For what has no size, or claims to be empty as the files of /proc do. */
const UNSIZED_READ_BYTES = 0x1_0000;

export type ReadableFile = Pick<OpenFile, 'size' | 'read' | 'checkUnchanged'>;

/** Reads a file on the calling thread, to its very end, whatever size it claims. */
export function fileSource(call: string, file: ReadableFile): Source {
  const { size } = file;
  // With a byte to spare, one read shows that a small file has ended.
  const room = allocate(
    call,
    size ? Math.min(Math.max(size + 1, 4096), READ_BYTES) : UNSIZED_READ_BYTES,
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

// How a task reads its range of a file.
import { readRange } from '#platform';
import type { FileRange, RangeReader, Runner } from '../../platform/types.js';
import { REDO_ON_CALLER, type Steps } from '../../task/contract.js';
import { awaited } from '../../task/steps.js';

/** Pieces of this length stay in the cache. */
export const ROOM_BYTES = 262_144;

/** Gives a function whose steps read the next piece. */
export function pieceReader(
  range: FileRange,
  room: Uint8Array,
  runner: Runner,
): () => Steps<Uint8Array> {
  let read: RangeReader | undefined;
  return function* () {
    try {
      read ??= readRange(range, runner === 'worker');
      const piece = read(room);
      return 'then' in piece ? yield* awaited(piece) : piece;
    } catch (error) {
      throw runner === 'worker' ? REDO_ON_CALLER : error;
    }
  };
}

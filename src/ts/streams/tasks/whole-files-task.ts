// The platform's own hashes of a range of a file. Their state cannot leave the thread, so one job
// does the whole range.
import { nativeHash } from '#platform';
import { allocate, type Bytes, wipe } from '../../common/bytes.js';
import type { FileRange } from '../../platform/types.js';
import { REDO_ON_CALLER, type Steps, type Task } from '../../task/contract.js';
import { pieceReader, ROOM_BYTES } from './read-range.js';

/** There are no inputs, and the outputs are a digest for each name. */
export interface NativeParameters {
  readonly names: readonly string[];
  readonly range: FileRange;
}

export const nativeTask: Task<NativeParameters> = {
  name: 'native',
  start({ names, range }, _inputs, { call, runner }) {
    const hashes = names.flatMap((name) => nativeHash(name) ?? []);
    // The calling thread has them, but a worker from `createWorker` may not.
    if (hashes.length < names.length) throw REDO_ON_CALLER;
    const room = allocate(call, ROOM_BYTES);
    const end = () => hashes.splice(0).map((hash) => hash.digest());

    function* work(): Steps<Bytes[]> {
      const readPiece = pieceReader(range, room, runner);
      for (let at = range.start; at < range.end; ) {
        const piece = yield* readPiece();
        for (const hash of hashes) hash.update(piece);
        at += piece.length;
        yield (at - range.start) / (range.end - range.start);
      }
      return end();
    }

    // biome-ignore lint/correctness/useYield: it is short enough to be one step.
    function* cleanUp(): Generator<undefined> {
      wipe(room, ...end());
    }

    return { work: work(), cleanUp: cleanUp() };
  },
};

import { contenders } from '../contenders/files.js';
import { loadAll, takeTurns } from './support.js';

/** In a page, engines.js has put the file into an input, as a user who picks it would. */
export async function largeFile({ path, names, rounds }) {
  const file = globalThis.document?.querySelector('input').files[0] ?? path;
  return takeTurns(await loadAll(contenders, names, file), rounds, 0, 1);
}

/** Node only: the files named 0, 1, 2 and so on in a folder, `atOnce` at a time. */
export async function smallFiles({ folder, count, atOnce, names, rounds }) {
  const calls = {};
  for (const name of names) {
    const hashes = await Promise.all(
      Array.from({ length: count }, (_, i) => contenders[name](`${folder}/${i}`)),
    );
    calls[name] = async () => {
      const digests = new Uint8Array(32 * count);
      const left = hashes.entries();
      async function hashThoseLeft() {
        for (const [i, hash] of left) digests.set(await hash(), 32 * i);
      }
      await Promise.all(Array.from({ length: atOnce }, hashThoseLeft));
      return digests;
    };
  }
  return takeTurns(calls, rounds, 0, 0);
}

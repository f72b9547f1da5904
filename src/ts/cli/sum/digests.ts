// Hashing the files that `sum` prints or checks.

import { Queue } from '../../common/queue.js';
import { hashFile, hashFiles, hashStream, type StreamOptions } from '../../index.js';
import { fs } from '../../platform/node/modules.js';
import { type ByteString, bytesOf, toText } from '../byte-strings.js';
import { inputOf } from '../input.js';
import { progressLine } from '../progress.js';
import type { Method } from './algorithms.js';

export interface Wanted {
  readonly name: ByteString;
  readonly method: Method;
}

/** An item with its digest in hex, or with an error. */
export interface Found<Item> {
  readonly item: Item;
  readonly digest: string | undefined;
  readonly error: unknown;
}

const inHex = (digest: Uint8Array | undefined) => digest && Buffer.from(digest).toString('hex');

/** Undefined for standard input, and for a name that no string can stand for. */
const pathOf = ({ name }: Wanted) => (name === '-' ? undefined : toText(name));

async function hashWithoutPath({ name, method }: Wanted, controls: StreamOptions) {
  const options = { ...method.options, ...controls };
  if (name === '-') return hashStream(method.hash, inputOf(name), options);
  const handle = await fs.promises.open(bytesOf(name));
  return hashFile(method.hash, handle, options).finally(() => handle.close());
}

/** The digests in order. `size` is that of all files together, if it is known. */
export async function* digestsOf<Item extends Wanted>(
  items: Iterator<Item> | AsyncIterator<Item>,
  size?: number,
): AsyncGenerator<Found<Item>> {
  const onProgress = progressLine(
    (bytes, seconds) => `${Math.round(bytes / 1e6)} MB  ${Math.round(bytes / seconds / 1e6)} MB/s`,
  );
  let next = await items.next();
  const sent = new Queue<Item>();

  /** The next items, for as long as one call of `hashFiles` can take them. */
  async function* pathsFor(method: Method): AsyncGenerator<string> {
    for (; !next.done && next.value.method === method; next = await items.next()) {
      const path = pathOf(next.value);
      if (path === undefined) return;
      sent.add(next.value);
      yield path;
    }
  }

  while (!next.done) {
    const item = next.value;
    const { hash, options } = item.method;
    if (pathOf(item) === undefined) {
      yield await hashWithoutPath(item, { onProgress }).then(
        (digest) => ({ item, digest: inHex(digest), error: undefined }),
        (error) => ({ item, digest: undefined, error }),
      );
      next = await items.next();
    } else {
      const results = hashFiles(hash, pathsFor(item.method), { ...options, onProgress, size });
      for await (const { digests, error } of results)
        yield { item: sent.shift() as Item, digest: inHex(digests), error };
    }
  }
}

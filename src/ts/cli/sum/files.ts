// The files that `sum` reads.
import { readdir, stat } from 'node:fs/promises';
import { messageOf } from '../../common/errors.js';
import { hashFile, hashStream, toHex } from '../../index.js';
import { complain, inputOf } from '../command.js';
import type { Method } from './algorithms.js';
import { showName } from './lists.js';
import { progressBar } from './progress-bar.js';

const complainOf = (file: string) => (error: unknown) => {
  const isMisread = file.includes('\ufffd') && Object(error).code === 'ENOENT';
  complain(
    `${showName(file)}: ${isMisread ? 'its name is not UTF-8; pass it as standard input' : messageOf(error)}`,
  );
  return undefined;
};

/** The digest in hex, or nothing if the file cannot be read. */
export async function digestOf(
  file: string,
  { hash, options }: Method,
): Promise<string | undefined> {
  const bar = progressBar();
  const watched = { ...options, onProgress: bar.show };
  return (file === '-' ? hashStream(hash, inputOf(file), watched) : hashFile(hash, file, watched))
    .finally(bar.clear)
    .then(toHex, complainOf(file));
}

async function* filesInFolder(folder: string): AsyncGenerator<string> {
  const entries = (await readdir(folder, { withFileTypes: true }).catch(complainOf(folder))) ?? [];
  // By bytes, so that the order is the same on every machine.
  entries.sort((a, b) => Buffer.compare(Buffer.from(a.name), Buffer.from(b.name)));
  for (const entry of entries) {
    const path = `${folder.replace(/\/$/, '')}/${entry.name}`;
    // A link to a folder could lead in a circle, and a pipe could wait for ever.
    if (entry.isDirectory()) yield* filesInFolder(path);
    else if ((await stat(path).catch(complainOf(path)))?.isFile()) yield path;
  }
}

/** The path itself, or if it is a folder, all regular files below it. */
export async function* filesUnder(path: string): AsyncGenerator<string> {
  const isFolder = path !== '-' && (await stat(path).catch(() => {}))?.isDirectory();
  yield* isFolder ? filesInFolder(path) : [path];
}

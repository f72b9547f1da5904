// The files that `sum` prints a line for.
import type { BigIntStats, Dirent } from 'node:fs';
import { messageOf } from '../../common/errors.js';
import { fs } from '../../platform/node/modules.js';
import { type ByteString, bytesOf, fromText, toText } from '../byte-strings.js';
import { complain, warn } from '../output.js';
import { showName } from './lists.js';

/** Undefined if `stat` fails. Hashing the file then says why. */
export function statsOf(name: ByteString): BigIntStats | undefined {
  try {
    return name === '-' ? undefined : fs.statSync(bytesOf(name), { bigint: true });
  } catch {
    return undefined;
  }
}

type Entry = readonly [name: ByteString, entry: Dirent];

function readFolder(folder: ByteString): Entry[] {
  // Names as text are twice as quick to get, but stand for their bytes only if those are UTF-8.
  const path = toText(folder);
  const entries = path ? fs.readdirSync(path, { withFileTypes: true }) : undefined;
  if (entries?.every(({ name }) => !name.includes('\ufffd')))
    return entries.map((entry) => [fromText(entry.name), entry]);
  return fs
    .readdirSync(bytesOf(folder), { withFileTypes: true, encoding: 'buffer' as BufferEncoding })
    .map((entry) => [(entry.name as unknown as Buffer).toString('latin1'), entry]);
}

/** By their bytes, so that the order is the same on every machine. */
function entriesOf(folder: ByteString): Entry[] {
  try {
    return readFolder(folder).sort((a, b) => (a[0] < b[0] ? -1 : 1));
  } catch (error) {
    complain(`${showName(folder)}: ${messageOf(error)}`);
    return [];
  }
}

function* filesInFolder(folder: ByteString): Generator<ByteString> {
  const prefix = `${folder.replace(/\/$/, '')}/`;
  for (const [name, entry] of entriesOf(folder)) {
    const path = prefix + name;
    // A link to a folder could lead in a circle, and a pipe could wait for ever.
    if (entry.isDirectory()) yield* filesInFolder(path);
    else if (entry.isFile() || (statsOf(path)?.isFile() ?? true)) yield path;
  }
}

/** Leaves out the file that the output goes to, whose digest would be wrong as soon as it was written. */
export function* filesToSum(
  paths: readonly ByteString[],
  isRecursive: boolean,
): Generator<ByteString> {
  // As BigInts, since Windows numbers its files beyond 2^53.
  const output = fs.fstatSync(1, { bigint: true });
  const isToFile = output.isFile();
  function isOutput(name: ByteString): boolean {
    const stats = isToFile ? statsOf(name) : undefined;
    return stats?.ino === output.ino && stats.dev === output.dev;
  }
  for (const path of paths) {
    if (isRecursive && statsOf(path)?.isDirectory()) {
      for (const file of filesInFolder(path)) if (!isOutput(file)) yield file;
    } else if (isOutput(path)) warn(`${showName(path)} is the output, so it is left out`);
    else yield path;
  }
}

// What a command prints. Lines are gathered for one turn of the event loop, since a write for each
// would take as long as hashing a small file.
import { once } from 'node:events';
import { messageOf } from '../common/errors.js';
import { type ByteString, bytesOf, fromText } from './byte-strings.js';
import { exitWith, FAILURE } from './command.js';

const MAX_GATHERED = 65_536;

let gathered: ByteString = '';
let hasStatus = false;

/** Shows a line on a terminal until the next output. An empty one clears it. */
export function showStatus(line: string): void {
  if (line || hasStatus) process.stderr.write(`\r\x1b[K${line}`);
  hasStatus = line !== '';
}

function flush(): void {
  if (gathered === '') return;
  if (process.stdout.isTTY) showStatus('');
  process.stdout.write(bytesOf(gathered));
  gathered = '';
}

/** Waits while a slow reader catches up, so that output does not pile up in memory. */
export async function printBytes(bytes: ByteString): Promise<void> {
  if (gathered === '') setImmediate(flush);
  gathered += bytes;
  if (gathered.length >= MAX_GATHERED) flush();
  if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
}

export const print = (line: string) => printBytes(fromText(`${line}\n`));

export function warn(message: string): void {
  flush();
  showStatus('');
  console.error(`hashlanes: ${message}`);
}

export function complain(message: string, code = FAILURE): void {
  warn(message);
  exitWith(code);
}

export function exitIfOutputFails(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // With EPIPE, a reader such as `head` has had enough.
    if (error.code !== 'EPIPE')
      console.error(`hashlanes: cannot write the output: ${messageOf(error)}`);
    process.exit(FAILURE);
  });
}

/** A policy's module may have left a timer or a socket open, which would keep the process alive. */
export function exitOnceWritten(): void {
  flush();
  showStatus('');
  const isWritten = () => process.stdout.writableLength + process.stderr.writableLength === 0;
  setInterval(() => isWritten() && process.exit(), 10).unref();
}

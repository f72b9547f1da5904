// Reading a file or standard input.
import { fs } from '../platform/node/modules.js';
import { type ByteString, bytesOf } from './byte-strings.js';

export type Chunks = AsyncIterable<Buffer>;

/** A file's bytes, or for `-` those of standard input. */
export function inputOf(file: ByteString): Chunks {
  if (file !== '-') return fs.createReadStream(bytesOf(file));
  // Node would give an empty stream.
  if (fs.fstatSync(0).isDirectory()) throw new Error('standard input is a directory');
  return process.stdin;
}

/** Windows PowerShell redirects output as UTF-16, with a byte order mark. */
export function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

const UTF8_MARK = Buffer.from('\ufeff');

/** Puts the first three bytes into one chunk, since they tell the encoding. */
async function* withWholeMark(chunks: Chunks): AsyncGenerator<Buffer> {
  let start: Buffer | undefined = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes: Buffer = start ? Buffer.concat([start, chunk]) : chunk;
    start = start && bytes.length < UTF8_MARK.length ? bytes : undefined;
    if (!start) yield bytes;
  }
  if (start) yield start;
}

/** Drops a byte order mark, and turns UTF-16 into UTF-8. Any other bytes stay as they are. */
export async function* withoutMark(chunks: Chunks, given?: string): AsyncGenerator<Buffer> {
  let decoder: TextDecoder | undefined;
  let isFirst = true;
  for await (let chunk of withWholeMark(chunks)) {
    if (isFirst) {
      const encoding = given?.startsWith('utf-16') ? given : encodingOf(chunk);
      if (encoding !== 'utf-8') decoder = new TextDecoder(encoding);
      else if (chunk.indexOf(UTF8_MARK) === 0) chunk = chunk.subarray(UTF8_MARK.length);
    }
    isFirst = false;
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
  if (decoder) yield Buffer.from(decoder.decode());
}

/**
 * The lines of a text, some at a time, whatever its line ends. One that is longer than `maxLength`
 * comes cut to a little more than that, so that a file without line ends takes no more memory.
 */
export async function* linesOf(chunks: Chunks, maxLength: number): AsyncGenerator<ByteString[]> {
  let rest = '';
  let isAfterReturn = false;
  for await (const chunk of chunks) {
    const text = chunk.toString('latin1');
    if (text === '') continue;
    // A chunk may end between the two characters of a CRLF.
    const lines = (rest + (isAfterReturn ? text.replace(/^\n/, '') : text)).split(/\r\n|\r|\n/);
    isAfterReturn = text.endsWith('\r');
    rest = (lines.pop() as string).slice(0, maxLength + 1);
    yield lines;
  }
  yield [rest];
}

import { encodingOf } from './command.js';

/** Puts the first two bytes into one chunk, since they tell the encoding. */
async function* withWholeMark(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let start: Uint8Array | undefined = new Uint8Array();
  for await (const chunk of chunks) {
    const bytes: Uint8Array = start ? Buffer.concat([start, chunk]) : chunk;
    start = start && bytes.length < 2 ? bytes : undefined;
    if (!start) yield bytes;
  }
  if (start) yield start;
}

/**
 * The lines of a text, some at a time, whatever its line ends. One that is longer than `maxLength`
 * comes cut to a little more than that, so that a file without line ends takes no more memory.
 */
export async function* linesOf(
  chunks: AsyncIterable<Uint8Array>,
  maxLength: number,
  encoding?: string,
): AsyncGenerator<string[]> {
  let decoder: TextDecoder | undefined;
  let rest = '';
  let isAfterReturn = false;
  for await (const chunk of withWholeMark(chunks)) {
    decoder ??= new TextDecoder(encoding ?? encodingOf(chunk));
    const text = decoder.decode(chunk, { stream: true });
    if (text === '') continue;
    // A chunk may end between the two characters of a CRLF.
    const lines = (rest + (isAfterReturn ? text.replace(/^\n/, '') : text)).split(/\r\n|\r|\n/);
    isAfterReturn = text.endsWith('\r');
    rest = (lines.pop() as string).slice(0, maxLength + 1);
    yield lines;
  }
  yield [rest + (decoder?.decode() ?? '')];
}

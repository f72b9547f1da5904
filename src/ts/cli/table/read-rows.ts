// The stored hashes in a file: one on each line, or one column of a table.
import { MAX_STORED_LENGTH } from '../../passwords/rows/row-text.js';
import type { ByteString } from '../byte-strings.js';
import { inputOf, linesOf, withoutMark } from '../input.js';
import { hashIn, type StoredRow, type StoredRows } from './stored-row.js';

async function* rowsOfLines(lines: AsyncIterable<ByteString[]>): AsyncGenerator<StoredRow> {
  let line = 0;
  for await (const texts of lines)
    for (const text of texts) {
      line++;
      if (/[^ \t\0]/.test(text)) yield { line, hash: hashIn(text), fields: [text] };
    }
}

export async function readStoredRows(
  file: ByteString,
  column: ByteString | undefined,
): Promise<StoredRows> {
  const chunks = withoutMark(inputOf(file));
  if (column === undefined)
    return { header: [], rows: rowsOfLines(linesOf(chunks, MAX_STORED_LENGTH)) };
  // Loaded here, since every command would take longer to start.
  return (await import('./csv.js')).readColumn(chunks, column);
}

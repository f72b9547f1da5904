// Tables with a header, as psql, MySQL, SQLite and spreadsheets export them. Fields stay bytes, so that
// any encoding is written out as it was read.
import { pipeline } from 'node:stream';
import { type Options, parse } from 'csv-parse';
import { parse as parseAtOnce } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { type ByteString, bytesOf } from '../byte-strings.js';
import { type Field, hashIn, type StoredRow, type StoredRows } from './stored-row.js';

/** The tab is first, so that a table of one column is not split at the commas of an Argon2 hash. */
const DELIMITERS = ['\t', ',', ';', '|'];

/** The header is looked for in this much, since a title or Excel's `sep=;` may come before it. */
const [HEAD_BYTES, HEAD_LINES] = [65_536, 20];

const MAX_ID_LENGTH = 80;

const OPTIONS = {
  encoding: 'latin1',
  record_delimiter: ['\r\n', '\n', '\r'],
  // Exports with tabs or bars quote nothing, so a quote inside a field is a character like any other.
  relax_quotes: true,
  relax_column_count: true,
  max_record_size: 0x100_0000,
} satisfies Options;

const textOf = (field: Field | undefined) =>
  bytesOf(field ?? '')
    .toString()
    .trim();

function fieldsOf(line: ByteString, delimiter: string): string[] {
  try {
    return parseAtOnce(bytesOf(line), { ...OPTIONS, delimiter })[0] ?? [];
  } catch {
    return [];
  }
}

/** A name in another case counts if none is exactly the same. */
function columnsNamed(header: readonly Field[], column: string): number[] {
  const names = header.map(textOf);
  const where = (isSame: (name: string) => boolean) =>
    names.flatMap((name, i) => (isSame(name) ? i : []));
  const exact = where((name) => name === column);
  return exact.length > 0 ? exact : where((name) => name.toLowerCase() === column.toLowerCase());
}

function findHeader(lines: readonly ByteString[], column: string) {
  const candidates = lines.flatMap((line, i) =>
    DELIMITERS.map((delimiter) => ({ line: i + 1, delimiter, header: fieldsOf(line, delimiter) })),
  );
  const found = candidates.find(({ header }) => columnsNamed(header, column).length > 0);
  if (!found) throw noSuchColumn(column, candidates);
  const [index, another] = columnsNamed(found.header, column) as [number, number?];
  if (another !== undefined) throw new Error(`the table has several columns named ${column}`);
  return { ...found, index };
}

function noSuchColumn(
  column: string,
  candidates: readonly { line: number; header: string[] }[],
): Error {
  const first = candidates.find(({ header }) => header.some((name) => /\w/.test(name)));
  if (!first) return new Error('the table is empty');
  const widths = candidates.filter(({ line }) => line === first.line).map(({ header }) => header);
  const names = widths
    .reduce((a, b) => (b.length > a.length ? b : a))
    .map(textOf)
    .filter(Boolean);
  // Without a header this line is a user's, whose hash must stay out of logs.
  if (names.some((name) => /[$@{:]|\w{32}/.test(name)))
    return new Error(`the table has no column ${column}, and seems to have no header`);
  return new Error(`the table has no column ${column}; it has ${names.join(', ')}`);
}

/** Blank records, the rules and the count of rows that psql and MySQL print, and a header that is repeated. */
function isNoRow(fields: readonly Field[], header: readonly Field[]): boolean {
  const [first, second] = fields;
  if (second === undefined && /^([-+]{3,}|\(\d+ \w+\)|\d+ rows? in set .*)$/.test(textOf(first)))
    return true;
  const isBlank = fields.every(
    (field) => field === null || /^[ \t]+$/.test(field) || (field === '' && header.length > 1),
  );
  return (
    isBlank ||
    (fields.length === header.length && fields.every((field, i) => (field ?? '') === header[i]))
  );
}

/** Why a record's fields cannot be trusted, if they cannot. */
function flawOf(record: readonly Field[], width: number, delimiter: string): string | undefined {
  const advice = 'export the table as CSV, which quotes its fields';
  // Spreadsheets add empty fields at the end.
  if (record.length < width || record.slice(width).some(Boolean))
    return `it does not have the header's ${width} fields; ${advice}`;
  // In an export that quotes nothing, a name that begins with a quote swallows the users after it.
  const hasSwallowed = (field: Field) => field?.includes(delimiter) && /[\r\n]/.test(field);
  if ('\t|'.includes(delimiter) && record.some(hasSwallowed))
    return `a quote joins it with the next lines, which may be other users; ${advice}`;
  return undefined;
}

export async function readColumn(
  chunks: AsyncGenerator<Buffer>,
  column: ByteString,
): Promise<StoredRows> {
  const head: Buffer[] = [];
  for (let length = 0; length < HEAD_BYTES; ) {
    const { done, value } = await chunks.next();
    if (done) break;
    head.push(value);
    length += value.length;
  }
  const text = Buffer.concat(head).toString('latin1');
  const lines = text.split(/\r\n|\r|\n/, HEAD_LINES);
  const { line: headerLine, delimiter, header, index } = findHeader(lines, textOf(column));
  const idIndex = header.findIndex((name, i) => i !== index && textOf(name) !== '');

  async function* body(): AsyncGenerator<Buffer> {
    yield bytesOf(text.replace(new RegExp(`^([^\r\n]*(\r\n|\r|\n|$)){${headerLine}}`), ''));
    yield* chunks;
  }

  async function* rows(): AsyncGenerator<StoredRow> {
    const cast = (value: string, { quoting }: { quoting: boolean }) =>
      value || quoting ? value : null;
    // A failure of either side ends the loop below.
    const records: AsyncIterable<Field[]> = pipeline(
      body,
      parse({ ...OPTIONS, delimiter, cast }),
      () => {},
    );
    let line = headerLine + 1;
    try {
      for await (const record of records) {
        const flaw = flawOf(record, header.length, delimiter);
        if (!isNoRow(record, header))
          yield {
            line,
            id: !flaw && idIndex >= 0 ? textOf(record[idIndex]).slice(0, MAX_ID_LENGTH) : undefined,
            hash: hashIn(record[index]),
            fields: record.slice(0, header.length),
            flaw,
          };
        line += record.join('\0').split(/\r\n|\r|\n/).length;
      }
    } catch (error) {
      // The parser's own message may quote a hash.
      if (String(Object(error).code).startsWith('CSV_'))
        throw new Error(`a quote from line ${line} on is not closed; export the table as CSV`);
      throw error;
    }
  }
  return { header, rows: rows() };
}

/** An empty text gets quotes, so that it stays apart from `null`. */
export const csvLineOf = (fields: readonly Field[]): ByteString =>
  stringify([fields], { quoted_match: /^$|\r/ });

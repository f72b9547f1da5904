// One record of an exported users table.
import { type ByteString, bytesOf } from '../byte-strings.js';

/** In CSV, `null` is a field that is empty and has no quotes. PostgreSQL takes that for NULL. */
export type Field = ByteString | null;

export interface StoredRow {
  readonly line: number;
  /** The first other column, by which a person can find the row. */
  readonly id?: string | undefined;
  /** Empty where the export says that there is no value. */
  readonly hash: Uint8Array;
  /** The whole record, as it was read. */
  readonly fields: readonly Field[];
  /** Why the record's fields cannot be told apart. */
  readonly flaw?: string | undefined;
}

export interface StoredRows {
  readonly header: readonly Field[];
  readonly rows: AsyncIterable<StoredRow>;
}

export const hashIn = (field: Field | undefined) =>
  bytesOf(!field || /^\s*(NULL|\\N)\s*$/i.test(field) ? '' : field);

/** Control characters are escaped, since a terminal would obey them. */
export const nameOf = ({ line, id }: Pick<StoredRow, 'line' | 'id'>) =>
  id === undefined
    ? `line ${line}`
    : `line ${line} (${id.replace(/\p{Cc}/gu, encodeURIComponent)})`;

// Reads users from CSV, as databases and spreadsheets export it.

const COLUMNS = {
  name: /^(user[ _]?)?name$/i,
  hash: /^(password[ _]?)?hash$/i,
};

/** Each row's `fields` and first `line`. Spaces around a field count only inside its quotes. */
function splitRows(text, separator) {
  const field = new RegExp(
    `(?: *"((?:[^"]|"")*)" *|([^${separator}\\n]*))([${separator}\\n])`,
    'gy',
  );
  const rows = [];
  let row = { line: 1, fields: [] };
  let line = 1;
  for (const [whole, quoted, bare, end] of `${text}\n`.matchAll(field)) {
    row.fields.push(quoted?.replaceAll('""', '"') ?? bare.trim());
    line += whole.split('\n').length - 1;
    if (end !== '\n') continue;
    if (row.fields.some(Boolean)) rows.push(row);
    row = { line, fields: [] };
  }
  return rows;
}

function decode(bytes) {
  const encoding = { 255: 'utf-16le', 254: 'utf-16be' }[bytes[0]];
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw new Error('it is not in UTF-8; export it as that');
  }
}

/** `{ line, name, hash }` for each row below the header, with a `flaw` if its fields do not fit. */
export function readTable(bytes) {
  const text = decode(bytes);
  for (const separator of ',;\t|') {
    const rows = splitRows(text, separator);
    const has = ({ fields }, title) => fields.filter((field) => title.test(field)).length === 1;
    const start = rows.findIndex((row) => has(row, COLUMNS.name) && has(row, COLUMNS.hash));
    if (start < 0) continue;

    const titles = rows[start].fields;
    const cell = (fields, title) => fields[titles.findIndex((field) => title.test(field))];
    return rows.slice(start + 1).map(({ line, fields }) => ({
      line,
      name: cell(fields, COLUMNS.name),
      hash: cell(fields, COLUMNS.hash),
      flaw:
        fields.slice(titles.length).some(Boolean) &&
        `it has more fields than the header; put quotes around a field with "${separator}" in it`,
    }));
  }
  throw new Error('it needs a header with one column "name" and one column "hash"');
}

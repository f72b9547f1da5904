// The lines that sha256sum writes and reads. Where a name has a backslash or a line break, those
// are escaped, and the line begins with a backslash.

const ESCAPES = { '\\': '\\\\', '\n': '\\n', '\r': '\\r' };
const UNESCAPES = Object.fromEntries(
  Object.entries(ESCAPES).map(([plain, escaped]) => [escaped, plain]),
);

function withName(before, file) {
  const escaped = file.replace(/[\\\n\r]/g, (character) => ESCAPES[character]);
  return `${escaped === file ? '' : '\\'}${before}${escaped}`;
}

export const showName = (file) => withName('', file);
export const formatLine = (digest, file) => withName(`${digest}  `, file);

/** "digest  name", "digest *name", or with one space or a tab; and BSD's "SHA256 (name) = digest". */
const FORMS = [
  /^\s*(?<isEscaped>\\?)(?<digest>[\da-f]+)[ \t][ *]?(?<file>.+)$/is,
  /^\s*(?<isEscaped>\\?)(?<tag>[\w-]+) ?\((?<file>.+)\) ?= ?(?<digest>[\da-f]+)\s*$/is,
];

function parseLine(line) {
  const { isEscaped, tag, digest, file } =
    FORMS.map((form) => form.exec(line)).find(Boolean)?.groups ?? {};
  return {
    tag,
    digest: digest?.toLowerCase(),
    file: isEscaped ? file.replace(/\\[\\nr]/g, (escaped) => UNESCAPES[escaped]) : file,
  };
}

/** Each line but blank ones and comments. One that cannot be read has no `digest`. */
export function readLines(bytes) {
  // Windows PowerShell redirects output as UTF-16. The decoder drops a byte order mark.
  const encoding = { 255: 'utf-16le', 254: 'utf-16be' }[bytes[0]] ?? 'utf-8';
  const lines = new TextDecoder(encoding).decode(bytes).split(/\r\n|\r|\n/);
  return lines.flatMap((line, i) =>
    /^\s*(#|$)/.test(line) ? [] : { number: i + 1, ...parseLine(line) },
  );
}

// The lines that sha256sum writes and reads. Where a name has a backslash or a line break, those
// are escaped, and the line begins with a backslash.
import { linesOf } from '../lines.js';

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r' };
const UNESCAPES = Object.fromEntries(
  Object.entries(ESCAPES).map(([plain, escaped]) => [escaped, plain]),
);

function withName(before: string, file: string, after = ''): string {
  const escaped = file.replace(/[\\\n\r]/g, (character) => ESCAPES[character] as string);
  return `${escaped === file ? '' : '\\'}${before}${escaped}${after}`;
}

export const showName = (file: string) => withName('', file);

export const formatLine = (digest: string, file: string, tag?: string) =>
  tag ? withName(`${tag} (`, file, `) = ${digest}`) : withName(`${digest}  `, file);

/** One that cannot be read has no `digest`. */
export interface Line {
  readonly number: number;
  /** It is not inside a signed message. */
  readonly isOutside: boolean;
  readonly tag: string | undefined;
  readonly digest: string | undefined;
  readonly file: string;
}

/** "digest  name", "digest *name", or with one space or a tab; and "SHA256 (name) = digest", as BSD and OpenSSL write. */
const FORMS = [
  /^\s*(?<isEscaped>\\?)(?<digest>[\da-f]+)[ \t][ *]?(?<file>.+)$/is,
  /^\s*(?<isEscaped>\\?)(?<tag>[\w/-]+) ?\((?<file>.+)\) ?= ?(?<digest>[\da-f]+)\s*$/is,
];

function parseLine(line: string) {
  const {
    isEscaped,
    tag,
    digest,
    file = '',
  } = FORMS.map((form) => form.exec(line)).find(Boolean)?.groups ?? {};
  return {
    tag,
    digest: digest?.toLowerCase(),
    file: isEscaped ? file.replace(/\\[\\nr]/g, (escaped) => UNESCAPES[escaped] as string) : file,
  };
}

/** The lines that begin the parts of a message from `gpg --clearsign`. */
const PGP_PARTS = new Map([
  ['-----BEGIN PGP SIGNED MESSAGE-----', 'message'],
  ['-----BEGIN PGP SIGNATURE-----', 'signature'],
  ['-----END PGP SIGNATURE-----', 'outside'],
]);

/** Room for any path and digest. A longer line is not read. */
const MAX_LINE_LENGTH = 65_536;

/** With more lines than this that it cannot read, a file is something other than a list. */
const MAX_UNREAD_LINES = 1000;

/** Each line but blank ones, comments and PGP's own. */
export async function readList(chunks: AsyncIterable<Uint8Array>, encoding: string | undefined) {
  const lines: Line[] = [];
  let [number, unread, part, isSigned] = [0, 0, 'outside', false];
  for await (const texts of linesOf(chunks, MAX_LINE_LENGTH, encoding)) {
    for (const text of texts) {
      number++;
      const next = PGP_PARTS.get(text.trim());
      isSigned ||= next === 'message';
      if (isSigned && next) part = next;
      if (
        (isSigned && next) ||
        part === 'signature' ||
        (part === 'message' && /^\s*Hash: /.test(text))
      )
        continue;
      const line = part === 'message' ? text.replace(/^- /, '') : text;
      if (/^\s*(#|$)/.test(line)) continue;
      const parsed = parseLine(line.length > MAX_LINE_LENGTH ? '' : line);
      if (!parsed.digest && ++unread > MAX_UNREAD_LINES)
        throw new Error('it is not a list of digests');
      lines.push({ number, isOutside: part === 'outside', ...parsed });
    }
  }
  if (part === 'signature') throw new Error('its PGP signature has no end, so it may be cut off');
  return { lines, isSigned };
}

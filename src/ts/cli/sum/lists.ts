// The lines that sha256sum writes and reads. Where a name has a backslash or a line break, those
// are escaped, and the line begins with a backslash.
import { type ByteString, bytesOf } from '../byte-strings.js';
import { type Chunks, linesOf } from '../input.js';

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r' };
const UNESCAPES = Object.fromEntries(
  Object.entries(ESCAPES).map(([plain, escaped]) => [escaped, plain]),
);

export function withName(before: string, name: ByteString, after: string): ByteString {
  if (!/[\\\n\r]/.test(name)) return before + name + after;
  const escaped = name.replace(/[\\\n\r]/g, (character) => ESCAPES[character] as string);
  return `\\${before}${escaped}${after}`;
}

/** A name as text, for a message. */
export const showName = (name: ByteString) => bytesOf(withName('', name, '')).toString();

export interface LineStyle {
  readonly tag: string | undefined;
  readonly isBinary: boolean;
  /** The line ends in a NUL, and its name is not escaped. */
  readonly isZero: boolean;
}

export function formatLine(
  digest: string,
  name: ByteString,
  { tag, isBinary, isZero }: LineStyle,
): ByteString {
  const [before, after] = tag
    ? [`${tag} (`, `) = ${digest}`]
    : [`${digest} ${isBinary ? '*' : ' '}`, ''];
  return isZero ? `${before}${name}${after}\0` : withName(before, name, `${after}\n`);
}

export interface Line {
  readonly number: number;
  readonly tag: string | undefined;
  readonly digest: string;
  readonly name: ByteString;
}

/** Spaces and tabs, and in UTF-8 a no-break space or the byte order mark of a list that was appended. */
const INDENT = /^(?:[ \t]|\xc2\xa0|\xef\xbb\xbf)+/;

const FORMS = [
  // "digest  name", "digest *name", or with one space or a tab. xxhsum puts "XXH3_" before its digest.
  /^(?<isEscaped>\\?)(?:(?<tag>XXH3)_(?=[\da-f]{16}))?(?<digest>[\da-f]+)[ \t][ *]?(?<name>.+)$/is,
  // "SHA256 (name) = digest", as BSD and OpenSSL write.
  /^(?<isEscaped>\\?)(?<tag>[\w/-]+) ?\((?<name>.+)\) ?= ?(?<digest>[\da-f]+)[ \t]*$/is,
];

function parseLine(number: number, text: ByteString): Line | undefined {
  const { isEscaped, tag, digest, name } =
    FORMS.map((form) => form.exec(text)).find(Boolean)?.groups ?? {};
  if (!digest || !name) return undefined;
  const plain = isEscaped
    ? name.replace(/\\[\\nr]/g, (escaped) => UNESCAPES[escaped] as string)
    : name;
  return { number, tag, digest: digest.toLowerCase(), name: plain };
}

type Part = 'unsigned' | 'message' | 'signature' | 'after';

/** The lines that begin the parts of a message from `gpg --clearsign`. */
const PGP_PARTS = new Map<string, Part>([
  ['-----BEGIN PGP SIGNED MESSAGE-----', 'message'],
  ['-----BEGIN PGP SIGNATURE-----', 'signature'],
  ['-----END PGP SIGNATURE-----', 'after'],
]);

/** Room for any path and digest. A longer line is not read. */
const MAX_LINE_LENGTH = 65_536;

/** A file that begins with more lines than this that cannot be read is something other than a list. */
const MAX_UNREAD_LINES = 1000;

const [UNREAD, OUTSIDE] = ['is not a digest and a file name', 'is outside the signed message'];

export interface ListEvents {
  /** `flaw` is the rest of a sentence about the line. */
  onFlaw(number: number, flaw: string): void;
  onSigned(): void;
}

/** Each line that has a digest and a name. Blank lines, comments and PGP's own are passed over. */
export async function* readList(
  chunks: Chunks,
  { onFlaw, onSigned }: ListEvents,
): AsyncGenerator<Line> {
  let number = 0;
  let part: Part = 'unsigned';
  let firstLine: number | undefined;
  /** Held back until a line shows that the file is a list. */
  const unread: number[] = [];
  function reportUnread(): void {
    for (const one of unread.splice(0)) onFlaw(one, UNREAD);
  }

  for await (const texts of linesOf(chunks, MAX_LINE_LENGTH)) {
    for (const given of texts) {
      number++;
      const text = given.replace(INDENT, '');
      const next = PGP_PARTS.get(text.trimEnd());
      if (next === 'message' && part === 'unsigned') {
        onSigned();
        // Anyone can add a line before or after a signed message.
        if (firstLine) onFlaw(firstLine, OUTSIDE);
      }
      if (next && (next === 'message' || part !== 'unsigned')) {
        part = next;
        continue;
      }
      if (part === 'signature' || (part === 'message' && text.startsWith('Hash: '))) continue;
      const content = part === 'message' ? text.replace(/^- [ \t]*/, '') : text;
      if (/^(#|$)/.test(content)) continue;

      const line = given.length > MAX_LINE_LENGTH ? undefined : parseLine(number, content);
      if (line) firstLine ??= number;
      else if (unread.push(number) > MAX_UNREAD_LINES)
        throw new Error('it is not a list of digests');
      if (firstLine) reportUnread();
      if (line && part === 'after') onFlaw(number, OUTSIDE);
      else if (line) yield line;
    }
  }
  reportUnread();
  if (part === 'signature') throw new Error('its PGP signature has no end, so it may be cut off');
}

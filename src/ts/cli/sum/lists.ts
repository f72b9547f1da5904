// The lines that sha256sum writes and reads. Where a name has a backslash or a line break, those
// are escaped, and the line begins with a backslash.
import { encodingOf, LINE_END } from '../command.js';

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
  /** Anyone can add a line before or after a signed message. */
  readonly isUnsigned: boolean;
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

/** Each line but blank ones, comments and PGP's own. */
export function readList(bytes: Uint8Array, encoding = encodingOf(bytes)) {
  const decoder = new TextDecoder(encoding); // It drops a byte order mark.
  // Without `stream`, some releases of Node take Windows-1252 for Latin-1.
  const texts = (decoder.decode(bytes, { stream: true }) + decoder.decode()).split(LINE_END);
  const isSigned = texts.some((text) => PGP_PARTS.get(text.trim()) === 'message');
  const lines: Line[] = [];
  let part = 'outside';
  for (const [i, text] of texts.entries()) {
    const next = isSigned && PGP_PARTS.get(text.trim());
    part = next || part;
    if (next || part === 'signature' || (part === 'message' && /^\s*Hash: /.test(text))) continue;
    const line = part === 'message' ? text.replace(/^- /, '') : text;
    if (/^\s*(#|$)/.test(line)) continue;
    lines.push({ number: i + 1, isUnsigned: isSigned && part === 'outside', ...parseLine(line) });
  }
  if (part === 'signature') throw new Error('its PGP signature has no end, so it may be cut off');
  return { lines, isSigned };
}

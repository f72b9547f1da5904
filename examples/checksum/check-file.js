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

/** "digest  name", "digest *name", or with one space or a tab; and "SHA256 (name) = digest", as BSD and OpenSSL write. */
const FORMS = [
  /^\s*(?<isEscaped>\\?)(?<digest>[\da-f]+)[ \t][ *]?(?<file>.+)$/is,
  /^\s*(?<isEscaped>\\?)(?<tag>[\w/-]+) ?\((?<file>.+)\) ?= ?(?<digest>[\da-f]+)\s*$/is,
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

/** The lines that begin the parts of a message from `gpg --clearsign`. */
const PGP_PARTS = new Map([
  ['-----BEGIN PGP SIGNED MESSAGE-----', 'message'],
  ['-----BEGIN PGP SIGNATURE-----', 'signature'],
  ['-----END PGP SIGNATURE-----', 'outside'],
]);

/**
 * Each line but blank ones, comments and PGP's own. One that cannot be read has no `digest`.
 * Anyone can add a line before or after a signed message, so such a line `isUnsigned`.
 */
export function readList(bytes, encoding) {
  // Windows PowerShell redirects output as UTF-16. The decoder drops a byte order mark.
  const decoder = new TextDecoder(encoding ?? { 255: 'utf-16le', 254: 'utf-16be' }[bytes[0]]);
  // Without `stream`, some releases of Node take Windows-1252 for Latin-1.
  const texts = (decoder.decode(bytes, { stream: true }) + decoder.decode()).split(/\r\n|\r|\n/);
  const isSigned = texts.some((text) => PGP_PARTS.get(text.trim()) === 'message');
  const lines = [];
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

// Finds the digests in what people paste: a bare one, a line or list from a tool, or a piece of a page.
import { algorithmIn, digestsIn, fileNameIn, fits, isLong } from './digest-words.js';
import { hashesThatFit } from './hashes.js';

/** `sha256sum` prints `digest  name`, and with `--tag` or from OpenSSL it is `SHA256 (name) = digest`. */
const PLAIN_LINE = /^\\?([\da-f]{8,})(?: [ *]|\t| +(?:\d+ )?)(.+)$/i;
const TAGGED_LINE = /^\\?([\w/-]+) ?\((.*)\) ?= ?(\S+)$/;

/** Where a list has become one line: before each further digest, unless that is a file's whole name. */
const LOST_LINE_END = /(?<! ) (?=[\da-f]{32,}(?: |$))/i;

/** The tools begin a line with a backslash if they have escaped its name. */
function unescapeName(name, line) {
  if (!line.startsWith('\\')) return name;
  return name.replace(/\\(.)/g, (_, code) => ({ n: '\n', r: '\r' })[code] ?? code);
}

function readLine(line) {
  const named = (digest, name) => ({
    ...digest,
    fileName: /^(-|\(?stdin\)?)$/.test(name) ? undefined : unescapeName(name, line),
  });
  const [, tag, taggedName, value] = TAGGED_LINE.exec(line) ?? [];
  if (tag) return digestsIn(`${tag}: ${value}`).map((digest) => named(digest, taggedName));

  const digests = digestsIn(line);
  const [, first, name] = PLAIN_LINE.exec(line) ?? [];
  if (first && digests[0]?.hex === first.toLowerCase()) return [named(digests[0], name.trim())];

  const fileName =
    (digests.filter(isLong).length || digests.length) === 1 ? fileNameIn(line) : undefined;
  return digests.map((digest) => ({ ...digest, fileName }));
}

function readLines(lines) {
  let heading; // An algorithm on a line of its own holds until an empty line.
  const digests = lines.flatMap((line) => {
    const found = readLine(line);
    if (found.length === 0) heading = line ? (algorithmIn(line) ?? heading) : undefined;
    return found.map((digest) =>
      hashesThatFit(digest.hex).includes(heading)
        ? { ...digest, algorithm: digest.algorithm ?? heading }
        : digest,
    );
  });
  if (!digests.some(isLong)) return digests;
  return digests.filter(
    (digest) => isLong(digest) || hashesThatFit(digest.hex).includes(digest.algorithm),
  );
}

/** The lines, without what is copied along from pages and terminals. */
function linesOf(pasted) {
  return pasted
    .replace(/\p{Cf}|\p{Cc}\[[\d;]*m/gu, '') // Invisible characters, and a terminal's colours.
    .replace(/[^\S\t\r\n]/g, ' ')
    .replace(/-----BEGIN PGP SIGNATURE.*?(END PGP SIGNATURE-----|$)/gs, '')
    .split(/\r\n|[\r\n\0]/)
    .map((line) => line.trim())
    .filter((line) => !line.startsWith(';')) // A comment in an SFV list.
    .flatMap((line) => (PLAIN_LINE.test(line) ? line.split(LOST_LINE_END) : line));
}

/** One digest that a mail or a narrow window has broken over several lines. */
function readWrapped(lines, digests) {
  const [whole, ...more] =
    ['', ' ']
      .map((glue) => readLines([lines.join(glue)]))
      .find(([first]) => first && fits(first.hex)) ?? [];
  const isNew = whole && more.length === 0 && !digests.some(({ hex }) => hex === whole.hex);
  return isNew ? whole : undefined;
}

/**
 * Gives `{ hex, algorithm?, fileName? }` for each digest. One of a length that no hash has is kept
 * too, so that the page can say what is wrong with it.
 */
export function readDigests(pasted) {
  const lines = linesOf(pasted);
  const digests = readLines(lines);
  const whole = lines.length <= 8 && readWrapped(lines, digests);
  if (!whole) return digests;
  // Two lines of 64 digits may be one SHA-512 or two SHA-256, so both readings count.
  return [whole, ...digests.filter(({ hex }) => fits(hex)).map(({ hex }) => ({ hex }))];
}

// Recognises the words of one pasted line: digests, and the names of algorithms and files.
import { fromBase64, toHex } from 'hashlanes';
import { HASHES, hashesThatFit } from './hashes.js';

/** A run of fewer digits than MD5's may as well be a date or a size. */
const LONG_DIGITS = 32;

/** Hexadecimal in groups of one size, as in `AB:CD:EF` or `ABCD EF01`. */
const GROUPED = new RegExp(
  [2, 4, 8, 16]
    .map((size) => `(?<![\\w-])[\\da-f]{${size}}(?:(?: +|[:-])[\\da-f]{${size}}(?!\\w|\\.\\w))+`)
    .join('|'),
  'gi',
);
const HEX = /(?<![a-z\d])(?:0x)?([\da-f]{8,})(?![a-z\d]|\.\w)/gi;
const BASE64 = /(?<![\w+/-])[\w+/-]{6,}={0,2}(?![\w+/=-]|\.\w)/g;
const FILE_NAME = /\.[a-z][a-z\d]*:?$/i;

const plain = (name) =>
  name
    .toLowerCase()
    .replace(/^sha2-/, 'sha')
    .replace(/-|sums?$/g, '');
const BY_SPELLING = new Map([
  ...Object.keys(HASHES).map((name) => [plain(name), name]),
  ['b2', 'BLAKE2b'],
  ['b3', 'BLAKE3'],
  ['blake2b512', 'BLAKE2b'],
  ['blake2s256', 'BLAKE2s'],
]);

/** The last algorithm that a text names, also at the end of a word such as `Content-MD5`. */
export function algorithmIn(text) {
  const prose = text.split(/\s/).filter((word) => !FILE_NAME.test(word)); // Not `md5.c`.
  const words = prose.join(' ').match(/\p{L}[\p{L}\d]*(?:[-/]\d+[a-z]*)*/giu) ?? [];
  return words.map((word) => BY_SPELLING.get(plain(word))).findLast(Boolean);
}

/** A text's one word with a dot, if it has just one. A label or a size is no name. */
export function fileNameIn(text) {
  const names = text.split(/[\s"'`|,;=*]+/).filter((word) => FILE_NAME.test(word));
  return names.length === 1 ? names[0].replace(/:$/, '') : undefined;
}

export const isLong = ({ hex }) => hex.length >= LONG_DIGITS;
export const fits = (hex) => hashesThatFit(hex).length > 0;

function base64ToHex(word) {
  // Words and paths are made of the same characters, and so is hexadecimal with a typo.
  const isMixed = /[a-z]/.test(word) && /[A-Z]/.test(word) && /([^\da-f].*){3}/i.test(word);
  if (!word.endsWith('=') && !(word.length >= 22 && isMixed)) return undefined;
  try {
    const hex = toHex(fromBase64(word));
    return fits(hex) ? hex : undefined;
  } catch {
    return undefined;
  }
}

/** Each digest in a line as `{ hex, algorithm }`, with any algorithm named since the one before. */
export function digestsIn(line) {
  const text = line
    .replace(/\b(sha\d+|md5)-(?=[\w+/-]{20})/gi, '$1: ') // As in an `integrity` attribute.
    .replace(GROUPED, (groups) => {
      const hex = groups.replace(/[ :-]/g, '');
      return hex.length >= LONG_DIGITS || (fits(hex) && !groups.includes('-')) ? hex : groups;
    });
  const found = [
    ...[...text.matchAll(BASE64)].map((match) => ({ match, hex: base64ToHex(match[0]) })),
    ...[...text.matchAll(HEX)].map((match) => ({ match, hex: match[1].toLowerCase() })),
  ];
  const digests = [];
  let end = 0;
  for (const { match, hex } of found.sort((a, b) => a.match.index - b.match.index)) {
    if (!hex || match.index < end) continue;
    digests.push({ hex, algorithm: algorithmIn(text.slice(end, match.index)) });
    end = match.index + match[0].length;
  }
  return digests;
}

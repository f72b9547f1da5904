// Finds the one digest in what people paste: a bare one, a tool's line, or a piece of a page.
import { fromBase64, toHex } from 'hashlanes';
import { count } from './format.js';
import { hashesThatFit } from './hashes.js';

/** Hexadecimal in groups of one size, as in `AB:CD:EF` or `ABCD EF01`. */
const GROUPED = new RegExp(
  [2, 4, 8, 16]
    .map((size) => `(?<![\\w-])[\\da-f]{${size}}(?:(?: +|[:-])[\\da-f]{${size}}(?!\\w|\\.\\w))+`)
    .join('|'),
  'gi',
);
const HEX = /(?<![a-z\d])(?:0x)?([\da-f]{8,})(?![a-z\d]|\.\w)/gi;
const BASE64 = /(?<![\w+/-])[\w+/-]{6,}={0,2}(?![\w+/=-]|\.\w)/g;

/** The file's name in `SHA256 (name) = digest` and in certutil's heading, which may look like a digest. */
const LEADING_NAME = /^\s*\\?[\w/-]+ ?\(.*\) ?=|^\s*\w+ hash of .*:\s*$/;

/** A run of fewer digits than MD5's may as well be a date or a size. */
const isLong = (hex) => hex.length >= 32;
const fits = (hex) => hashesThatFit(hex).length > 0;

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

/** All that may be a digest in a line, in order, as hexadecimal. */
function candidatesIn(line) {
  const text = line
    .replace(/\p{Cf}|\p{Cc}\[[\d;]*m/gu, '') // Invisible characters, and a terminal's colours.
    .replace(/\s/g, ' ')
    .replace(LEADING_NAME, '')
    .replace(/\b(sha\d+|md5)-(?=[\w+/-]{20})/gi, ' ') // As in an `integrity` attribute.
    .replace(GROUPED, (groups) => {
      const hex = groups.replace(/[ :-]/g, '');
      return isLong(hex) || (fits(hex) && !groups.includes('-')) ? hex : groups;
    });
  return [
    ...[...text.matchAll(BASE64)].map(({ index, 0: word }) => ({ index, hex: base64ToHex(word) })),
    ...[...text.matchAll(HEX)].map(({ index, 1: hex }) => ({ index, hex: hex.toLowerCase() })),
  ]
    .sort((a, b) => a.index - b.index)
    .flatMap(({ hex }) => hex ?? []);
}

/**
 * Gives `{ hex, hasOthers }` or `{ problem }`, and `{}` for a blank. Of a line, the first digest
 * counts, and `hasOthers` tells that a different one was passed over. A list is refused.
 */
export function readDigest(pasted) {
  if (pasted.trim() === '') return {};
  const lines = pasted.split(/[\r\n\0]/).map(candidatesIn);
  const all = lines.flat();
  const counts = all.some(isLong) ? isLong : Boolean;
  const [hex, ...more] = new Set(lines.flatMap((line) => line.find(counts) ?? []));
  if (!hex) return { problem: 'There is no digest in that, in hexadecimal or base64.' };
  if (more.length > 0) {
    return {
      problem: `That has ${count(more.length + 1, 'different digest')}, so nothing was compared. Paste one, on one line. To check a list, use a command such as sha256sum -c.`,
    };
  }
  if (!fits(hex)) {
    return {
      problem: `The pasted digest has ${count(hex.length, 'digit')}, which no algorithm here gives. Is all of it there, and no more?`,
    };
  }
  const isDateOrSize = (other) => !isLong(other) && /^\d+$/.test(other);
  return { hex, hasOthers: all.some((other) => other !== hex && !isDateOrSize(other)) };
}

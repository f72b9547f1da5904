// Says which files have a pasted digest. A page is told no paths, so the names in a paste play no part.
import { allOf, anyOf, count, number } from './format.js';
import { hashesThatFit, isForgeable } from './hashes.js';

/** On files of up to this size in all, every algorithm that fits is tried. */
const TRY_ALL_BYTES = 2 ** 24;

const MOST_NAMES = 10;

/** The algorithms that give the digest's length, or on much data only the most usual of them. */
export const algorithmsToTry = (hex, totalBytes) =>
  hex ? hashesThatFit(hex).slice(0, totalBytes > TRY_ALL_BYTES ? 1 : undefined) : [];

/** The algorithm by which a file has this digest, if there is one. */
export const algorithmGiving = (hex, digests) =>
  Object.keys(digests).find((name) => digests[name] === hex);

export const abridge = (hex) => (hex.length > 8 ? `${hex.slice(0, 8)}…` : hex);

function someOf(names) {
  const rest = names.length - MOST_NAMES;
  return allOf(rest > 0 ? [...names.slice(0, MOST_NAMES), `${number(rest)} more`] : names);
}

function describeMatch(hex, matching, others) {
  const algorithm = algorithmGiving(hex, matching[0].digests);
  const names = someOf(matching.map(({ label }) => label));
  return [
    `The ${algorithm} ${abridge(hex)} is that of ${names}.`,
    isForgeable(algorithm) && 'That rules out damage, but not forgery.',
    others.length > 0 && `It is not that of ${count(others.length, 'other file')}.`,
  ];
}

function describeMiss(hex, compared) {
  const fitting = hashesThatFit(hex);
  const tried = fitting.filter((name) => compared.every(({ digests }) => name in digests));
  const by = tried.length > 3 ? [...tried.slice(0, 2), `${tried.length - 2} others`] : tried;
  return [
    `No match for ${abridge(hex)} by ${anyOf(by)}.`,
    tried.length < fitting.length && 'If the digest is of another algorithm, tick that one.',
  ];
}

/**
 * The verdict as `{ text, tone }`, on what `readDigest` gave and `{ label, digests, isComplete }` for
 * each file. It is good only if every file has the digest, and the paste held no other.
 */
export function compare({ hex, hasOthers, problem }, entries) {
  if (problem) return { text: problem, tone: 'bad' };
  if (!hex) return {};
  if (entries.length === 0) return { text: 'Now choose a file to compare it with.' };

  const matching = entries.filter(({ digests }) => algorithmGiving(hex, digests));
  const others = entries.filter(
    (entry) => entry.isComplete && !algorithmGiving(hex, entry.digests),
  );
  const open = entries.length - matching.length - others.length;
  const sentences = [
    hasOthers && 'The paste has other digests, which were not compared.',
    matching.length > 0 && describeMatch(hex, matching, others),
    matching.length === 0 && others.length > 0 && describeMiss(hex, others),
    open > 0 && `Not compared: ${count(open, 'file')}.`,
  ];
  const text = sentences.flat().filter(Boolean).join(' ');
  if (matching.length === 0 && others.length > 0) return { text, tone: 'bad' };
  return { text, tone: matching.length === entries.length && !hasOthers ? 'good' : '' };
}

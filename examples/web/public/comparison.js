// Compares a file's digests with pasted ones, and finds which algorithms those may be from.
import { allOf, anyOf, count, number } from './format.js';
import { hashesThatFit, isForgeable } from './hashes.js';

/** Up to this size, every algorithm that fits is tried. A larger file gets only the likeliest. */
const TRY_ALL_BYTES = 2 ** 24;

const NOT_LISTED = 'No pasted line names this file.';

const bad = (text) => ({ text, tone: 'bad' });
const unique = (values) => [...new Set(values)];

/** A pasted name may have its folders before it, and another form of an accented letter. */
const lastPart = (path) => path?.normalize('NFC').split(/[/\\]/).at(-1);
const isNameOf = (file, fileName) => lastPart(fileName) === lastPart(file.name);

/**
 * The pasted digests that concern each file: those under its name, and those under none. A file that
 * no line names may have been renamed, so it also gets the lines that name none of the files.
 */
export function shareOut(files, pasted) {
  const byName = new Map(files.map(({ name }) => [lastPart(name), []]));
  const unclaimed = [];
  for (const digest of pasted) (byName.get(lastPart(digest.fileName)) ?? unclaimed).push(digest);
  const unnamed = unclaimed.filter(({ fileName }) => !fileName);
  return files.map(({ name }) => {
    const own = byName.get(lastPart(name));
    return own.length > 0 ? [...own, ...unnamed] : unclaimed;
  });
}

/** The algorithm that a pasted digest names, or else all that give its length. */
function algorithmsOf({ hex, algorithm }) {
  const fitting = hashesThatFit(hex);
  return fitting.includes(algorithm) ? [algorithm] : fitting;
}

/** The algorithms that give one of the file's `own` pasted digests. */
export function matchingAlgorithms(digests, own) {
  return Object.keys(digests).filter((name) => own.some(({ hex }) => hex === digests[name]));
}

/** The algorithms that the comparison still needs: the likeliest first, and then the others. */
export function algorithmsToTry(file, digests, own) {
  const known = Object.values(digests);
  const open = own.filter(({ hex }) => !known.includes(hex)).map(algorithmsOf);
  const mayTryAll = ([likeliest]) => file.size <= TRY_ALL_BYTES && likeliest in digests;
  return unique(open.flatMap((names) => (mayTryAll(names) ? names : names.slice(0, 1))));
}

function isUsable({ hex, algorithm }) {
  const fitting = hashesThatFit(hex);
  return algorithm ? fitting.includes(algorithm) : fitting.length > 0;
}

function whyUnusable({ hex, algorithm }) {
  const giver = algorithm ? `${algorithm} does not give` : 'no algorithm here gives';
  return `The pasted digest has ${count(hex.length, 'digit')}, which ${giver}. Is all of it there, and no more?`;
}

function describeMatch(file, digests, own, matched) {
  const hits = own.filter(({ hex }) => matched.some((name) => digests[name] === hex));
  const { fileName } = hits.find((hit) => isNameOf(file, hit.fileName)) ?? hits[0];
  const longest = Math.max(...hits.map(({ hex }) => hex.length));
  const isUnderSameName = (digest) =>
    digest.fileName === fileName && (fileName || digest.algorithm);
  // A matching MD5 must not hide a SHA-256 that differs, even one that may be of another file.
  const isStronger = ({ hex }) => matched.every(isForgeable) && hex.length > longest;
  // Lines of one name and length are usually for files in different folders, so one match will do.
  const hasMatchingPeer = (digest) =>
    hits.some(
      (hit) =>
        hit.hex.length === digest.hex.length &&
        (isNameOf(file, hit.fileName) || !isNameOf(file, digest.fileName)),
    );
  const conflict = own
    .filter(
      (digest) => isNameOf(file, digest.fileName) || isUnderSameName(digest) || isStronger(digest),
    )
    .filter((digest) => !hits.includes(digest) && !hasMatchingPeer(digest))
    .flatMap(algorithmsOf)
    .find((name) => name in digests);
  if (matched.includes(conflict))
    return bad(`The line that names this file has another ${conflict}.`);
  if (conflict) return bad(`${allOf(matched)} matches, but ${conflict} does not.`);

  const remarks = [
    fileName && !isNameOf(file, fileName) && `The pasted line names ${fileName}.`,
    matched.every(isForgeable) && 'That rules out damage, but not forgery.',
  ];
  return {
    text: [`Matches by ${allOf(matched)}.`, ...remarks.filter(Boolean)].join(' '),
    tone: 'good',
  };
}

/** The verdict on one file, as `{ text, tone }`. */
export function compare(file, digests, own) {
  if (own.length === 0) return { text: NOT_LISTED };
  const matched = matchingAlgorithms(digests, own);
  if (matched.length > 0) return describeMatch(file, digests, own, matched);

  if (!own.some(isUsable)) return bad(whyUnusable(own[0]));
  const possible = unique(own.flatMap(algorithmsOf));
  const tried = possible.filter((name) => name in digests);
  const by = tried.length > 3 ? [...tried.slice(0, 2), `${tried.length - 2} others`] : tried;
  const remarks = [
    own.every(({ fileName }) => fileName && !isNameOf(file, fileName)) && NOT_LISTED,
    tried.length < possible.length && 'If the digest is of another algorithm, tick that one.',
  ];
  return bad([`No match by ${anyOf(by)}.`, ...remarks.filter(Boolean)].join(' '));
}

/** A few of the names, and how many more there are. */
function someOf(names) {
  return allOf(
    names.length > 4 ? [...names.slice(0, 3), `${number(names.length - 3)} more`] : names,
  );
}

/** A sentence on the pasted lines whose file is not among the entries, under that name or another. */
function describeNotChosen(entries, pasted) {
  const names = new Set(entries.map(({ file }) => lastPart(file.name)));
  const found = new Set(entries.flatMap(({ digests }) => Object.values(digests)));
  const missing = pasted.filter(
    ({ fileName, hex }) => fileName && !names.has(lastPart(fileName)) && !found.has(hex),
  );
  return (
    missing.length > 0 &&
    `Listed but not chosen: ${someOf(unique(missing.map(({ fileName }) => fileName)))}.`
  );
}

const sentences = (...parts) => parts.filter(Boolean).join(' ');

/** One line on all the entries. Each has a `label`, `file` and `digests`, and once it is hashed a `verdict`. */
export function summarize(entries, pasted) {
  if (pasted.length === 0) return bad('There is no digest in that, in hexadecimal or base64.');
  if (pasted.every(({ hex }) => hashesThatFit(hex).length === 0))
    return bad(whyUnusable(pasted[0]));
  if (entries.length === 0) return { text: 'Now choose a file to compare it with.' };

  const open = entries.filter(({ verdict }) => !verdict).length;
  const notChosen = open === 0 && describeNotChosen(entries, pasted);
  if (entries.length === 1) {
    const { text = 'Not compared yet.', tone } = entries[0].verdict ?? {};
    return { text: sentences(text, notChosen), tone };
  }

  const labelsWith = (tone) =>
    entries.filter(({ verdict }) => verdict && verdict.tone === tone).map(({ label }) => label);
  const [matching, differing, unlisted] = ['good', 'bad', undefined].map(labelsWith);
  const text = sentences(
    `${number(matching.length)} of ${count(entries.length, 'file')} ${matching.length === 1 ? 'matches' : 'match'}.`,
    differing.length > 0 && `No match: ${someOf(differing)}.`,
    unlisted.length > 0 && `Not listed: ${someOf(unlisted)}.`,
    open > 0 && `Not compared yet: ${number(open)}.`,
    notChosen,
  );
  if (differing.length > 0) return bad(text);
  return { text, tone: matching.length === entries.length && !notChosen ? 'good' : '' };
}

// `hashlanes sum --check`.
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { messageOf } from '../../common/errors.js';
import { complain, inputOf, MISMATCH, print, warn } from '../command.js';
import { type Algorithm, findAlgorithm, type Given, type Method, methodOf } from './algorithms.js';
import { digestOf } from './files.js';
import { type Line, readList, showName } from './lists.js';

export interface CheckSettings extends Given {
  readonly algorithm: Algorithm;
  /** Whether the user named the algorithm. */
  readonly isChosen: boolean;
  readonly encoding: string | undefined;
  readonly isQuiet: boolean;
  readonly ignoresMissing: boolean;
}

/** The least of an extendable output that a line may give without --length. */
const MIN_XOF_BYTES = 16;

function methodOfLine(
  named: Algorithm,
  tag: string | undefined,
  digest: string,
  given: Given,
): Method {
  // Tools differ in how much of SHAKE they print, and their tags do not say.
  const outputLength = Math.floor(digest.length / 2);
  const isFree = tag?.match(/^shake/i) && !given.length && outputLength >= MIN_XOF_BYTES;
  return methodOf(isFree ? { ...named, outputLength } : named, given);
}

/** How to check a line, or else the rest of a sentence about its flaw. */
async function planOf(
  { tag, digest, file }: Line,
  settings: CheckSettings,
): Promise<Method | string> {
  const { algorithm, isChosen } = settings;
  if (!digest) return 'is not a digest and a file name';
  if (file.includes('\ufffd') && !existsSync(file))
    return 'has a name that is not UTF-8; try --encoding windows-1252';
  const named = tag ? await findAlgorithm(tag) : algorithm;
  if (!named) return `is by ${tag}, which is not among the algorithms of --help`;
  const { name } = named.hash;
  // A list must not get a weaker hash past someone who asked for a certain one.
  if (isChosen && named.hash !== algorithm.hash)
    return `is by ${name}, but --algorithm is ${algorithm.hash.name}`;
  try {
    const method = methodOfLine(named, tag, digest, settings);
    if (digest.length === method.digits) return method;
    const advice = tag ? '' : '; see --algorithm and --length';
    return `has ${digest.length} digits, but ${name} gives ${method.digits}${advice}`;
  } catch (error) {
    return `cannot be checked: ${messageOf(error)}`;
  }
}

/** Spaces at the end of a line are rarely part of the name, and Windows has backslashes between folders. */
function pathOf(name: string): string {
  const trimmed = name.trimEnd();
  return [name, trimmed, trimmed.replaceAll('\\', '/')].find(existsSync) ?? trimmed;
}

/** A file that is there but cannot be reached is not missing. */
const isMissing = async (file: string) =>
  file !== '-' &&
  stat(file).then(
    () => false,
    ({ code }) => code === 'ENOENT',
  );

export async function check(list: string, settings: CheckSettings): Promise<void> {
  const { lines, isSigned } = await readList(inputOf(list), settings.encoding);
  if (isSigned) warn(`${list}: only gpg --verify checks its signature`);
  const mismatches = [];
  let missing = 0;
  for (const line of lines) {
    // Anyone can add a line before or after a signed message.
    const method =
      isSigned && line.isOutside ? 'is outside the signed message' : await planOf(line, settings);
    if (typeof method === 'string') {
      complain(`${list}: line ${line.number} ${method}`);
      continue;
    }
    const file = pathOf(line.file);
    if (settings.ignoresMissing && (await isMissing(file))) {
      missing++;
      continue;
    }
    const found = await digestOf(file, method);
    if (found !== line.digest)
      await print(`${showName(file)}: FAILED${found ? '' : ' open or read'}`);
    else if (!settings.isQuiet) await print(`${showName(file)}: OK`);
    if (found && found !== line.digest) mismatches.push(line);
  }
  if (missing === lines.length) complain(`${list}: there is nothing to check`);
  if (mismatches.length === 0) return;
  const advice = mismatches.some(({ tag }) => tag)
    ? ''
    : ` by ${settings.algorithm.hash.name}; --algorithm chooses another`;
  complain(`${list}: ${mismatches.length} did not match${advice}`, MISMATCH);
}

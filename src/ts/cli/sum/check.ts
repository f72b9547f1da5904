// `hashlanes sum --check` and `--expect`.

import { messageOf } from '../../common/errors.js';
import { fs } from '../../platform/node/modules.js';
import { type ByteString, bytesOf, fromText, toText } from '../byte-strings.js';
import { exitWith, FAILURE, MISMATCH } from '../command.js';
import { inputOf, withoutMark } from '../input.js';
import { complain, printBytes, warn } from '../output.js';
import { type Choice, MethodFinder } from './algorithms.js';
import { digestsOf, type Wanted } from './digests.js';
import { type Line, readList, showName, withName } from './lists.js';

export interface CheckSettings extends Choice {
  readonly encoding: string | undefined;
  /** Which files get a line. With `none`, only the exit code tells of a mismatch. */
  readonly prints: 'all' | 'failures' | 'none';
  readonly namesFlaws: boolean;
  /** A name is taken exactly as it is listed. */
  readonly isStrict: boolean;
  readonly ignoresMissing: boolean;
}

type Expected = Wanted & Pick<Line, 'digest' | 'tag'>;

const exists = (name: ByteString) => fs.existsSync(bytesOf(name));

/** As a stream, since Node 20 otherwise decodes windows-1252 as if it were Latin-1. */
function recoded(name: ByteString, encoding: string): ByteString {
  const decoder = new TextDecoder(encoding);
  return fromText(decoder.decode(bytesOf(name), { stream: true }) + decoder.decode());
}

/** The file to read for a listed name. Its own bytes come first, as in sha256sum. */
function fileFor(listed: ByteString, { encoding, isStrict }: CheckSettings): ByteString {
  const isRecoded = encoding && !encoding.startsWith('utf-');
  const exact = [listed, isRecoded ? recoded(listed, encoding) : listed];
  // Spaces at the end of a line are rarely part of the name, and Windows has backslashes between folders.
  const trimmed = isStrict ? [] : exact.map((name) => name.replace(/(?<![ \t])[ \t]+$/, ''));
  const others = trimmed.flatMap((name) => [name, name.replaceAll('\\', '/')]);
  const names = [...new Set([...exact, ...others])];
  const found = (names.length > 1 && names.find(exists)) || listed;
  if (!exact.includes(found))
    warn(`"${showName(listed)}" is missing, so "${showName(found)}" is read in its place`);
  return found;
}

/** Gives how many files were there to check. */
async function compare(
  label: string,
  files: Iterator<Expected> | AsyncIterator<Expected>,
  settings: CheckSettings,
) {
  const { prints, ignoresMissing, algorithm } = settings;
  let [count, mismatches, isTagged] = [0, 0, false];
  for await (const { item, digest, error } of digestsOf(files)) {
    // A file that is there but cannot be reached is not missing.
    if (ignoresMissing && Object(error).code === 'ENOENT') continue;
    count++;
    const isRight = digest === item.digest;
    if (!digest) complain(`${showName(item.name)}: ${messageOf(error)}`);
    else if (!isRight) [mismatches, isTagged] = [mismatches + 1, isTagged || !!item.tag];
    if (prints === 'all' || (prints === 'failures' && !isRight))
      await printBytes(
        withName('', item.name, isRight ? ': OK\n' : `: FAILED${digest ? '' : ' open or read'}\n`),
      );
  }
  if (mismatches > 0) exitWith(MISMATCH);
  const advice = isTagged ? '' : ` by ${algorithm.hash.name}; --algorithm chooses another`;
  if (mismatches > 0 && prints !== 'none') warn(`${label}: ${mismatches} did not match${advice}`);
  return count;
}

export async function checkList(list: ByteString, settings: CheckSettings): Promise<void> {
  const label = showName(list);
  const methods = new MethodFinder(settings);
  let hasFlaws = false;
  function onFlaw(number: number, flaw: string): void {
    hasFlaws = true;
    exitWith(FAILURE);
    if (settings.namesFlaws) warn(`${label}: line ${number} ${flaw}`);
  }
  const onSigned = () => warn(`${label}: only gpg --verify checks its signature`);

  async function* files(): AsyncGenerator<Expected> {
    const chunks = withoutMark(inputOf(list), settings.encoding);
    for await (const { number, tag, digest, name: listed } of readList(chunks, {
      onFlaw,
      onSigned,
    })) {
      const method = await methods.find(tag, digest.length);
      if (typeof method === 'string') onFlaw(number, method);
      else if (listed === '-' && list === '-')
        onFlaw(number, 'names standard input, which holds the list');
      else if (!settings.encoding && isInWindows1252(listed))
        onFlaw(number, 'has a name that is not UTF-8; try --encoding windows-1252');
      else yield { name: fileFor(listed, settings), method, digest, tag };
    }
  }
  const count = await compare(label, files(), settings);
  if (count === 0 && !hasFlaws) complain(`${label}: there is nothing to check`);
}

function isInWindows1252(name: ByteString): boolean {
  return toText(name) === undefined && !exists(name) && exists(recoded(name, 'windows-1252'));
}

/** `given` is a digest in hex, which may have its algorithm before it, as in `sha256:…`. */
export async function checkOne(
  name: ByteString,
  given: string,
  settings: CheckSettings,
): Promise<void> {
  const [, tag, digest] = /^\s*(?:([\w/-]+):)?([\da-f]+)\s*$/i.exec(given) ?? [];
  if (!digest) throw new Error('--expect must be a digest in hexadecimal');
  const method = await new MethodFinder(settings).find(tag, digest.length);
  if (typeof method === 'string') throw new Error(`--expect ${method}`);
  await compare(
    '--expect',
    [{ name, method, digest: digest.toLowerCase(), tag }].values(),
    settings,
  );
}

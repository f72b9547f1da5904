// `hashlanes sum`: like sha256sum, for any of the hashes.

import { parseArgs } from 'node:util';
import { messageOf } from '../../common/errors.js';
import { fs } from '../../platform/node/modules.js';
import { argumentsAsBytes, type ByteString, bytesOf } from '../byte-strings.js';
import { type Command, refuseStrayOptions, wholeNumber } from '../command.js';
import { complain, printBytes } from '../output.js';
import { algorithmNames, findAlgorithm, type Method, methodOf, tagOf } from './algorithms.js';
import { type CheckSettings, checkList, checkOne } from './check.js';
import { digestsOf } from './digests.js';
import { filesToSum, statsOf } from './folders.js';
import { formatLine, type LineStyle, showName } from './lists.js';

const FLAG = { type: 'boolean' } as const;
const FOR_PRINTING = {
  tag: FLAG,
  recursive: { ...FLAG, short: 'r' },
  binary: { ...FLAG, short: 'b' },
  text: { ...FLAG, short: 't' },
  zero: { ...FLAG, short: 'z' },
} as const;
const FOR_LISTS = {
  encoding: { type: 'string', short: 'e' },
  'ignore-missing': FLAG,
  strict: FLAG,
  warn: { ...FLAG, short: 'w' },
} as const;
const FOR_VERDICTS = { quiet: FLAG, status: FLAG };
const OPTIONS = {
  algorithm: { type: 'string', short: 'a' },
  length: { type: 'string', short: 'l' },
  'key-file': { type: 'string', short: 'k' },
  check: { ...FLAG, short: 'c' },
  expect: { type: 'string' },
  ...FOR_PRINTING,
  ...FOR_LISTS,
  ...FOR_VERDICTS,
} as const;

async function printSums(
  paths: ByteString[],
  isRecursive: boolean,
  method: Method,
  style: LineStyle,
) {
  function* files() {
    for (const name of filesToSum(paths, isRecursive)) yield { name, method };
  }
  const hasSize = process.stderr.isTTY && !isRecursive;
  const size = hasSize
    ? paths.reduce((sum, path) => sum + Number(statsOf(path)?.size ?? 0), 0)
    : undefined;
  for await (const { item, digest, error } of digestsOf(files(), size)) {
    if (digest) await printBytes(formatLine(digest, item.name, style));
    else complain(`${showName(item.name)}: ${messageOf(error)}`);
  }
}

async function run(args: string[]): Promise<void> {
  const { values, positionals, tokens } = parseArgs({
    args: argumentsAsBytes(args),
    options: OPTIONS,
    allowPositionals: true,
    tokens: true,
  });
  const { expect, check } = values;
  refuseStrayOptions(values, 'expect', {}, { ...FOR_PRINTING, check });
  refuseStrayOptions(
    values,
    'check',
    { ...FOR_LISTS, ...(expect === undefined && FOR_VERDICTS) },
    FOR_PRINTING,
  );
  const spelling = bytesOf(values.algorithm ?? 'sha256').toString();
  const algorithm = await findAlgorithm(spelling);
  if (!algorithm) throw new Error(`there is no algorithm ${spelling}; --help lists them`);
  const keyFile = values['key-file'];
  const given = {
    length: wholeNumber(values, 'length') ?? algorithm.outputLength,
    key: keyFile === undefined ? undefined : fs.readFileSync(bytesOf(keyFile)),
  };
  const paths = positionals.length > 0 ? positionals : ['-'];

  if (!check && expect === undefined) {
    const method = methodOf(algorithm, given);
    const modes = tokens.flatMap((token) => (token.kind === 'option' ? token.name : []));
    const isBinary = modes.lastIndexOf('binary') > modes.lastIndexOf('text');
    const style = { tag: values.tag ? tagOf(method) : undefined, isBinary, isZero: !!values.zero };
    return printSums(paths, !!values.recursive, method, style);
  }

  const isChosen = values.algorithm !== undefined;
  // The options need not suit the default, since a list may name another algorithm.
  if (isChosen) methodOf(algorithm, given);
  const settings: CheckSettings = {
    ...given,
    algorithm,
    isChosen,
    encoding: values.encoding && new TextDecoder(values.encoding).encoding,
    prints: values.status ? 'none' : values.quiet ? 'failures' : 'all',
    namesFlaws: !values.status || !!values.warn,
    isStrict: !!values.strict,
    ignoresMissing: !!values['ignore-missing'],
  };
  if (expect !== undefined) {
    if (paths.length > 1) throw new Error('--expect checks one file');
    return checkOne(paths[0] as ByteString, expect, settings);
  }
  for (const list of paths)
    await checkList(list, settings).catch((error) =>
      complain(`${showName(list)}: ${messageOf(error)}`),
    );
}

export const sumCommand: Command = {
  summary: 'Print or check the digests of files, as sha256sum does',
  help: async () => `Usage: hashlanes sum [options] [files]
With no file, or with -, it reads standard input.

  -a, --algorithm NAME  Default: the one that a checked line names, or else sha256
  -l, --length BYTES    The length of a digest, where the hash has a choice
  -k, --key-file FILE   For a hash that takes a key: all the bytes of this file
  -r, --recursive       Hash the files in folders, and in the folders below them
      --tag             Name the algorithm in each line
  -b, --binary          Put * before each name. The digest is the same
  -t, --text            Put a space there, as by default
  -z, --zero            End each line with a NUL, and do not escape names
      --expect DIGEST   Check one file against this digest
  -c, --check           Read digests from the files, and check them
  -e, --encoding NAME   Of a list whose names are not the bytes that the files have
      --quiet           Print only the files that fail the check
      --status          Print no verdicts: the exit code tells
  -w, --warn            Name the lines that cannot be read, even with --status
      --strict          Read no other file in place of a missing one
      --ignore-missing  Pass over listed files that do not exist

Algorithms: ${(await algorithmNames()).join(' ')}`,
  run,
};

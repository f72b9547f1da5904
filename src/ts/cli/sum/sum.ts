// `hashlanes sum`: like sha256sum, for any of the hashes.
import { readFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { messageOf } from '../../common/errors.js';
import { type Command, complain, print, refuseStrayOptions, wholeNumber } from '../command.js';
import { algorithmNames, findAlgorithm, methodOf, tagOf } from './algorithms.js';
import { check } from './check.js';
import { digestOf, filesUnder } from './files.js';
import { formatLine } from './lists.js';

const OPTIONS = {
  algorithm: { type: 'string', short: 'a' },
  length: { type: 'string', short: 'l' },
  'key-file': { type: 'string', short: 'k' },
  check: { type: 'boolean', short: 'c' },
} as const;
const FOR_PRINTING = {
  tag: { type: 'boolean' },
  recursive: { type: 'boolean', short: 'r' },
} as const;
const FOR_CHECKING = {
  encoding: { type: 'string', short: 'e' },
  quiet: { type: 'boolean' },
  'ignore-missing': { type: 'boolean' },
} as const;

async function run(args: string[]): Promise<void> {
  const options = { ...OPTIONS, ...FOR_PRINTING, ...FOR_CHECKING };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  refuseStrayOptions(values, 'check', FOR_CHECKING, FOR_PRINTING);
  const algorithm = await findAlgorithm(values.algorithm ?? 'sha256');
  if (!algorithm) throw new Error(`there is no algorithm ${values.algorithm}; --help lists them`);
  const keyFile = values['key-file'];
  const given = {
    length: wholeNumber(values, 'length') ?? algorithm.outputLength,
    key: keyFile === undefined ? undefined : await readFile(keyFile),
  };
  const paths = positionals.length > 0 ? positionals : ['-'];

  if (values.check) {
    const isChosen = values.algorithm !== undefined;
    // The options need not suit the default, since a list may name another algorithm.
    if (isChosen) methodOf(algorithm, given);
    const settings = {
      ...given,
      algorithm,
      isChosen,
      encoding: values.encoding && new TextDecoder(values.encoding).encoding,
      isQuiet: values.quiet === true,
      ignoresMissing: values['ignore-missing'] === true,
    };
    for (const list of paths)
      await check(list, settings).catch((error) => complain(`${list}: ${messageOf(error)}`));
    return;
  }

  const method = methodOf(algorithm, given);
  for (const path of paths) {
    for await (const file of values.recursive ? filesUnder(path) : [path]) {
      const digest = await digestOf(file, method);
      if (digest) await print(formatLine(digest, file, values.tag ? tagOf(method) : undefined));
    }
  }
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
  -c, --check           Read digests from the files, and check them
  -e, --encoding NAME   Of a list to check. Default: UTF-8, or UTF-16 with a byte order mark
      --quiet           Print only the files that fail the check
      --ignore-missing  Pass over listed files that do not exist

Algorithms: ${(await algorithmNames()).join(' ')}`,
  run,
};

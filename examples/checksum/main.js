// A command like sha256sum, for any of the hashes.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { hashFile, hashStream, toHex } from 'hashlanes';
import { findAlgorithm, NAMES } from './algorithms.js';
import { formatLine, readList, showName } from './check-file.js';
import { progressBar } from './progress-bar.js';

const USAGE = `Usage: npm run -s example:checksum -- [options] [files]
With no file, or with -, it reads standard input.

  -a, --algorithm NAME  Default: the one that a checked line names, or else kt128
  -c, --check           Read digests from the files, and check them
  -e, --encoding NAME   Of a list to check. Default: UTF-8, or UTF-16 with a byte order mark
  -l, --length BYTES    The length of a digest, where the hash has a choice
  -k, --key-file FILE   For a hash that takes a key: all the bytes of this file
  -h, --help

Algorithms: ${NAMES.join(' ')}`;

/** The least of an extendable output that a line may give without --length. */
const MIN_XOF_BYTES = 16;

function complain(message, exitCode = 1) {
  console.error(`checksum: ${message}`);
  process.exitCode = exitCode;
}

/** A hash with its options. It throws if they do not suit each other. */
function methodOf({ hash, outputLength }, { length, key }) {
  if (outputLength && length && outputLength !== length)
    throw new Error(`the algorithm's name means ${outputLength} bytes, but --length is ${length}`);
  const options = { outputLength: outputLength ?? length, key };
  return { hash, options, digits: 2 * hash('', options).length };
}

async function readCommand() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      algorithm: { type: 'string', short: 'a' },
      check: { type: 'boolean', short: 'c' },
      encoding: { type: 'string', short: 'e' },
      length: { type: 'string', short: 'l' },
      'key-file': { type: 'string', short: 'k' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return undefined;
  const algorithm = findAlgorithm(values.algorithm ?? 'kt128');
  if (!algorithm) throw new Error(`there is no algorithm ${values.algorithm}; --help lists them`);
  const given = {
    length: values.length ? Number(values.length) : algorithm.outputLength,
    key: values['key-file'] && (await readFile(values['key-file'])),
  };
  const isChosen = values.algorithm !== undefined;
  // The options need not suit the default when a list may name another algorithm.
  if (isChosen || !values.check) methodOf(algorithm, given);
  return {
    algorithm,
    isChosen,
    given,
    encoding: values.encoding && new TextDecoder(values.encoding).encoding,
    act: values.check ? check : print,
    files: positionals.length > 0 ? positionals : ['-'],
  };
}

/** The digest in hex, or nothing if the file cannot be read. */
function digestOf(file, { hash, options }) {
  const bar = progressBar();
  const watched = { ...options, onProgress: bar.show };
  return (file === '-' ? hashStream(hash, process.stdin, watched) : hashFile(hash, file, watched))
    .finally(bar.clear)
    .then(toHex, ({ message }) => complain(`${showName(file)}: ${message}`));
}

async function print(file, { algorithm, given }) {
  const digest = await digestOf(file, methodOf(algorithm, given));
  if (digest) console.log(formatLine(digest, file));
}

/** How to check a line, or else its `flaw`. */
function planOf({ tag, digest, file, isUnsigned }, { algorithm, isChosen, given }) {
  if (isUnsigned) return { flaw: 'is outside the signed message' };
  if (!digest) return { flaw: 'is not a digest and a file name' };
  if (file.includes('\ufffd') && !existsSync(file))
    return { flaw: 'has a name that is not UTF-8; try --encoding windows-1252' };
  const named = tag ? findAlgorithm(tag) : algorithm;
  if (!named) return { flaw: `is by ${tag}, which is not among the algorithms of --help` };
  const { name } = named.hash;
  // A list must not get a weaker hash past someone who asked for a certain one.
  if (isChosen && named.hash !== algorithm.hash)
    return { flaw: `is by ${name}, but --algorithm is ${algorithm.hash.name}` };

  let method;
  try {
    method = methodOf(named, given);
    // Tools differ in how much of SHAKE they print, and their tags do not say.
    const outputLength = Math.floor(digest.length / 2);
    if (tag?.match(/^shake/i) && !given.length && outputLength >= MIN_XOF_BYTES)
      method = methodOf({ ...named, outputLength }, given);
  } catch ({ message }) {
    return { flaw: `cannot be checked: ${message}` };
  }
  if (digest.length === method.digits) return { method };
  const advice = tag ? '' : '; see --algorithm and --length';
  return { flaw: `has ${digest.length} digits, but ${name} gives ${method.digits}${advice}` };
}

async function check(list, command) {
  const bytes = await (list === '-' ? buffer(process.stdin) : readFile(list));
  const { lines, isSigned } = readList(bytes, command.encoding);
  if (isSigned) console.error(`checksum: ${list}: only gpg --verify checks its signature`);
  if (lines.length === 0) complain(`${list}: there is nothing to check`);
  const mismatches = [];
  for (const line of lines) {
    const { flaw, method } = planOf(line, command);
    if (flaw) {
      complain(`${list}: line ${line.number} ${flaw}`);
      continue;
    }
    // Spaces at the end of a line are rarely part of the name.
    const file = existsSync(line.file) ? line.file : line.file.trimEnd();
    const found = await digestOf(file, method);
    console.log(
      `${showName(file)}: ${found === line.digest ? 'OK' : found ? 'FAILED' : 'FAILED open or read'}`,
    );
    if (found && found !== line.digest) mismatches.push(line);
  }
  if (mismatches.length === 0) return;
  const advice = mismatches.some(({ tag }) => tag)
    ? ''
    : ` by ${command.algorithm.hash.name}; --algorithm chooses another`;
  complain(`${list}: ${mismatches.length} did not match${advice}`);
}

process.stdout.on('error', () => process.exit(1)); // A reader such as `head` has had enough.

const command = await readCommand().then(
  (read) => read ?? console.log(USAGE),
  ({ message }) => complain(message, 2),
);
for (const file of command?.files ?? []) {
  await command.act(file, command).catch(({ message }) => complain(`${file}: ${message}`));
}

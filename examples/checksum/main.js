// A command like sha256sum, for any of the hashes.
import { createReadStream, existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import * as production from 'hashlanes';
import * as research from 'hashlanes/research';
import { formatLine, readLines, showName } from './check-file.js';
import { progressBar } from './progress-bar.js';

const { hashStream, toHex } = production;
const HASHES = Object.values({ ...production, ...research }).filter(
  ({ blockLength }) => blockLength,
);

/** By any spelling: sha3_256, or SHA3-256. */
function findHash(name) {
  const plain = (text) => text.toLowerCase().replace(/[-_]/g, '').replace('ø', 'oe');
  return HASHES.find((hash) => plain(hash.name) === plain(name));
}

const USAGE = `Usage: npm run -s example:checksum -- [options] [files]
With no file, or with -, it reads standard input.

  -a, --algorithm NAME  Default: kt128
  -c, --check           Read digests from the files, and check them
  -l, --length BYTES    The length of a digest, where the hash has a choice
  -k, --key-file FILE   For a MAC: all the bytes of this file are the key
  -h, --help

Algorithms: ${HASHES.map(({ name }) => name)
  .sort()
  .join(' ')}`;

function complain(message, exitCode = 1) {
  console.error(`checksum: ${message}`);
  process.exitCode = exitCode;
}

async function readCommand() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      algorithm: { type: 'string', short: 'a', default: 'kt128' },
      check: { type: 'boolean', short: 'c' },
      length: { type: 'string', short: 'l' },
      'key-file': { type: 'string', short: 'k' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return undefined;
  const hash = findHash(values.algorithm);
  if (!hash) throw new Error(`there is no algorithm ${values.algorithm}; --help lists them`);
  const options = {
    outputLength: values.length && Number(values.length),
    key: values['key-file'] && (await readFile(values['key-file'])),
  };
  const digits = 2 * hash('', options).length; // Also refuses options that do not suit the hash.
  return {
    hash,
    options,
    digits,
    act: values.check ? check : print,
    files: positionals.length > 0 ? positionals : ['-'],
  };
}

const open = (file) =>
  file === '-' ? process.stdin : createReadStream(file, { highWaterMark: 2 ** 20 });

/** The digest in hex, or nothing if the file cannot be read. */
async function digestOf(file, { hash, options }) {
  let bar;
  try {
    bar = progressBar(file === '-' ? 0 : (await stat(file)).size);
    return toHex(
      await hashStream(hash, open(file), { ...options, onProgress: (_, bytes) => bar.show(bytes) }),
    );
  } catch ({ message }) {
    bar?.clear();
    return complain(`${showName(file)}: ${message}`);
  } finally {
    bar?.clear();
  }
}

async function print(file, command) {
  const digest = await digestOf(file, command);
  if (digest) console.log(formatLine(digest, file));
}

function flawOf(tag, digest, { hash, digits }) {
  if (!digest) return 'is not a digest and a file name';
  if (tag && (findHash(tag) ?? hash) !== hash) return `needs --algorithm ${findHash(tag).name}`;
  return (
    digest.length !== digits && `has ${digest.length} digits, but ${hash.name} gives ${digits}`
  );
}

async function check(checkFile, command) {
  const lines = readLines(await buffer(open(checkFile)));
  if (lines.length === 0) complain(`${checkFile}: there is nothing to check`);
  let mismatches = 0;
  for (const { number, tag, digest, file: written } of lines) {
    const flaw = flawOf(tag, digest, command);
    if (flaw) {
      complain(`${checkFile}: line ${number} ${flaw}`);
      continue;
    }
    // Spaces at the end of a line are rarely part of the name.
    const file = existsSync(written) ? written : written.trimEnd();
    const found = await digestOf(file, command);
    console.log(
      `${showName(file)}: ${found === digest ? 'OK' : found ? 'FAILED' : 'FAILED open or read'}`,
    );
    if (found && found !== digest) mismatches++;
  }
  if (mismatches > 0)
    complain(
      `${checkFile}: ${mismatches} did not match by ${command.hash.name}; --algorithm chooses another`,
    );
}

process.stdout.on('error', () => process.exit(1)); // A reader such as `head` has had enough.

const command = await readCommand().then(
  (read) => read ?? console.log(USAGE),
  ({ message }) => complain(message, 2),
);
for (const file of command?.files ?? []) {
  await command.act(file, command).catch(({ message }) => complain(`${file}: ${message}`));
}

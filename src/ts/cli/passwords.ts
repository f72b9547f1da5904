// `hashlanes hash` and `hashlanes verify`.
import { parseArgs } from 'node:util';
import { decodeText } from '../common/text.js';
import { commonFormats, hashBcrypt, keycloakFormat } from '../formats.js';
import { type Argon2Costs, createPasswords, hashPassword, presets } from '../index.js';
import { readRow } from '../passwords/rows/read-row.js';
import { cleanRow, refuserOf } from '../passwords/rows/row-text.js';
import { type Command, exitWith, MISMATCH, refuseStrayOptions, wholeNumber } from './command.js';
import { print } from './output.js';
import { readPassword } from './read-password.js';

/** The formats that need no settings. */
export const FORMATS = [...commonFormats, keycloakFormat()];

const STRING = { type: 'string' } as const;
const PASSWORD_HELP =
  'The password is read from the terminal, or from standard input less one line end.';
const PEPPER_HELP = '  --pepper-env NAME  The environment variable that holds the pepper';

// It does not repeat the argument, which may be a password.
const tooManyArguments = () =>
  new Error('too many arguments; a password is read from the terminal or standard input');

function pepperIn(variable: string | undefined): string | undefined {
  if (variable === undefined) return undefined;
  const pepper = process.env[variable];
  if (!pepper) throw new Error('the environment variable that --pepper-env names is not set');
  // Node has already replaced such bytes, so that different peppers would be taken for one.
  if (pepper.includes('\ufffd'))
    throw new Error('the pepper is not UTF-8; write it in hex or base64');
  return pepper;
}

function presetNamed(name: string | undefined): Partial<Argon2Costs> {
  if (name === undefined) return {};
  const plain = (text: string) => text.replace(/[-_]/g, '').toLowerCase();
  const [, costs] = Object.entries(presets).find(([one]) => plain(one) === plain(name)) ?? [];
  if (!costs) throw new Error(`--preset must be one of ${Object.keys(presets).join(', ')}`);
  return costs;
}

const ARGON2_OPTIONS = {
  preset: STRING,
  'memory-kib': STRING,
  passes: STRING,
  parallelism: STRING,
  'pepper-env': STRING,
};
const BCRYPT_OPTIONS = { cost: STRING, prefix: STRING };

/** Gives the function that hashes, once the options are known to suit each other. */
function readHashOptions(args: string[]): (password: string | Uint8Array) => Promise<string> {
  const options = { ...ARGON2_OPTIONS, ...BCRYPT_OPTIONS, bcrypt: { type: 'boolean' } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (positionals.length > 0) throw tooManyArguments();
  refuseStrayOptions(values, 'bcrypt', BCRYPT_OPTIONS, ARGON2_OPTIONS);
  if (values.bcrypt) {
    const [cost, prefix] = [wholeNumber(values, 'cost'), values.prefix as '2y' | undefined];
    return (password) => hashBcrypt(password, { cost, prefix });
  }
  const preset = presetNamed(values.preset);
  const costs = {
    memoryKiB: wholeNumber(values, 'memory-kib') ?? preset.memoryKiB,
    passes: wholeNumber(values, 'passes') ?? preset.passes,
    parallelism: wholeNumber(values, 'parallelism') ?? preset.parallelism,
  };
  const secret = pepperIn(values['pepper-env']);
  return (password) => hashPassword(password, { ...costs, ...(secret && { secret }) });
}

export const hashCommand: Command = {
  summary: 'Hash a password for storing',
  help: () => `Usage: hashlanes hash [options]
${PASSWORD_HELP}

  --preset NAME      ${Object.keys(presets).join(', ')}. Default: the second
  --memory-kib N, --passes N, --parallelism N
                     Argon2id's costs, each in place of the preset's
${PEPPER_HELP}
  --bcrypt           Write bcrypt in place of Argon2id
  --cost N           bcrypt's cost. Default: 12
  --prefix 2b|2y     bcrypt's prefix. Default: 2b`,
  async run(args) {
    const hash = readHashOptions(args);
    const password = await readPassword({ isNew: true });
    if (password.length === 0) throw new Error('the password is empty');
    await print(await hash(password));
  },
};

export const verifyCommand: Command = {
  summary: 'Check a password against a stored hash',
  help: () => `Usage: hashlanes verify [options] '<stored hash>'
${PASSWORD_HELP}

${PEPPER_HELP}`,
  async run(args) {
    const { values, positionals } = parseArgs({
      args,
      options: { 'pepper-env': STRING },
      allowPositionals: true,
    });
    const [stored, more] = positionals;
    if (stored === undefined) throw new Error('verify needs the stored hash, in single quotes');
    if (more !== undefined) throw tooManyArguments();
    const secret = pepperIn(values['pepper-env']);
    const { argon2 } = readRow(cleanRow('verify', stored), FORMATS, refuserOf('verify'));
    const id = argon2?.keyId && decodeText(argon2.keyId);
    const peppers = secret ? [{ id, secret }] : undefined;
    const passwords = createPasswords({
      costs: presets.owasp,
      formats: FORMATS,
      peppers,
      minimumFailureMs: 0,
    });
    const isRight = await passwords.verify(stored, await readPassword({ isNew: false }));
    await print(isRight ? 'OK' : 'FAILED');
    if (!isRight) exitWith(MISMATCH);
  },
};

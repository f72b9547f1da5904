// `hashlanes hash` and `hashlanes verify`.
import { parseArgs } from 'node:util';
import { hashBcrypt } from '../formats.js';
import { type Argon2Costs, hashPassword, presets } from '../index.js';
import { type Command, exitWith, MISMATCH, refuseStrayOptions, wholeNumber } from './command.js';
import { print } from './output.js';
import { causeOf, loadPolicy, POLICY_HELP, POLICY_OPTION } from './policy.js';
import { readPassword } from './read-password.js';

const STRING = { type: 'string' } as const;
const PASSWORD_HELP =
  'The password is read from the terminal, or from standard input less one line end.';

// The message does not repeat the argument, which may be a password.
const tooManyArguments = () =>
  new Error('too many arguments; a password is read from the terminal or standard input');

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
};
const BCRYPT_OPTIONS = { cost: STRING, prefix: STRING };

/** Gives the function that hashes, once the options are known to suit each other. */
async function readHashOptions(
  args: string[],
): Promise<(password: string | Uint8Array) => Promise<string>> {
  const withoutPolicy = {
    ...ARGON2_OPTIONS,
    ...BCRYPT_OPTIONS,
    bcrypt: { type: 'boolean' },
  } as const;
  const options = { ...withoutPolicy, ...POLICY_OPTION };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (positionals.length > 0) throw tooManyArguments();
  refuseStrayOptions(values, 'policy', {}, withoutPolicy);
  if (values.policy !== undefined) return (await loadPolicy(values.policy)).passwords.hash;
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
  return (password) => hashPassword(password, costs);
}

export const hashCommand: Command = {
  summary: 'Hash a password for storing',
  help: () => `Usage: hashlanes hash [options]
${PASSWORD_HELP}

  --preset NAME      ${Object.keys(presets).join(', ')}. Default: the second
  --memory-kib N, --passes N, --parallelism N
                     Argon2id's costs, each in place of the preset's
${POLICY_HELP}
  --bcrypt           Write bcrypt in place of Argon2id
  --cost N           bcrypt's cost. Default: 12
  --prefix 2b|2y     bcrypt's prefix. Default: 2b`,
  async run(args) {
    const hash = await readHashOptions(args);
    const password = await readPassword({ isNew: true });
    if (password.length === 0) throw new Error('the password is empty');
    await print(await hash(password));
  },
};

export const verifyCommand: Command = {
  summary: 'Check a password against a stored hash',
  help: () => `Usage: hashlanes verify [options] '<stored hash>'
${PASSWORD_HELP}

${POLICY_HELP}`,
  async run(args) {
    const { values, positionals } = parseArgs({
      args,
      options: POLICY_OPTION,
      allowPositionals: true,
    });
    const [stored, more] = positionals;
    if (stored === undefined) throw new Error('verify needs the stored hash, in single quotes');
    if (more !== undefined) throw tooManyArguments();
    const policy = await loadPolicy(values.policy);
    try {
      policy.read(stored); // Before anyone types a password for it.
    } catch (error) {
      throw new Error(`cannot check the stored hash: ${causeOf(error, policy)}`);
    }
    const isRight = await policy.verifyAtOnce(stored, await readPassword({ isNew: false }));
    await print(isRight ? 'OK' : 'FAILED');
    if (!isRight) exitWith(MISMATCH);
  },
};

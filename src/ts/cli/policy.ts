// The policy under which a command works: the user's own, or one that reads what needs no settings.
import { Console } from 'node:console';
import { pathToFileURL } from 'node:url';
import { messageOf } from '../common/errors.js';
import { commonFormats, keycloakFormat } from '../formats.js';
import { createPasswords, type Passwords, presets } from '../index.js';
import { FOR_COMMAND, type ForCommand } from '../passwords/policy/for-command.js';

export const POLICY_OPTION = { policy: { type: 'string' } } as const;
export const POLICY_HELP =
  '  --policy MODULE    A file whose default export is the result of createPasswords';

export interface LoadedPolicy extends ForCommand {
  readonly passwords: Passwords;
  /** Whether it came from `--policy`. */
  readonly isOwn: boolean;
}

async function importPolicy(path: string): Promise<unknown> {
  // The module is the server's too. What it logs must not end up in a table or in a stored hash.
  globalThis.console = new Console(process.stderr);
  try {
    return (await import(pathToFileURL(path).href)).default;
  } catch (error) {
    throw new Error(`--policy ${path} did not load: ${messageOf(error)}`);
  }
}

export async function loadPolicy(path: string | undefined): Promise<LoadedPolicy> {
  const isOwn = path !== undefined;
  const passwords = isOwn
    ? await importPolicy(path)
    : createPasswords({ costs: presets.owasp, formats: [commonFormats, keycloakFormat()] });
  const forCommand: ForCommand | undefined = Object(passwords)[FOR_COMMAND];
  if (!forCommand)
    throw new Error(
      `--policy ${path} must have the result of createPasswords as its default export`,
    );
  return { ...forCommand, passwords: passwords as Passwords, isOwn };
}

/** Why a row cannot be used, with the library's advice turned into what a user of the command can do. */
export function causeOf(error: unknown, { isOwn }: LoadedPolicy): string {
  const cause = messageOf(error).replace(/^[\w.]+: (cannot read the stored hash: )?/, '');
  const inPolicy = isOwn ? 'the policy' : 'a policy, and pass that with --policy';
  const { code } = Object(error);
  if (code === 'COST_LIMIT') return `${cause}; raise that limit in ${inPolicy}`;
  if (code === 'UNKNOWN_PEPPER') return `${cause}; add the pepper to ${inPolicy}`;
  return cause.replace(
    /pass (.*) of hashlanes\/formats(.*)/,
    `add $1$2 to the formats of ${inPolicy}`,
  );
}

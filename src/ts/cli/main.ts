#!/usr/bin/env node
// The `hashlanes` command.
import { messageOf } from '../common/errors.js';
import { calibrateCommand } from './calibrate.js';
import type { Command } from './command.js';
import { complain, exitIfOutputFails, exitOnceWritten, print } from './output.js';
import { hashCommand, verifyCommand } from './passwords.js';
import { sumCommand } from './sum/sum.js';
import { inspectCommand } from './table/inspect.js';
import { wrapCommand } from './table/wrap.js';

const COMMANDS = new Map<string | undefined, Command>([
  ['hash', hashCommand],
  ['verify', verifyCommand],
  ['calibrate', calibrateCommand],
  ['inspect', inspectCommand],
  ['wrap', wrapCommand],
  ['sum', sumCommand],
]);

const USAGE = `Usage: hashlanes <command> [options]

${[...COMMANDS].map(([name = '', { summary }]) => `  ${name.padEnd(11)}${summary}`).join('\n')}

"hashlanes <command> --help" shows a command's options, and --version the version.
It exits with 0 for success, 1 for a mismatch and 2 for any other failure.`;

async function run([name, ...args]: string[]): Promise<void> {
  if (name === '--version' || name === '-v') return print(PACKAGE_VERSION);
  if (name === '--help' || name === '-h' || name === 'help') return print(USAGE);
  const command = COMMANDS.get(name);
  if (!command)
    throw new Error(`${name ? 'there is no such command' : 'name a command'}\n\n${USAGE}`);
  const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (options.includes('--help') || options.includes('-h')) return print(await command.help());
  return command.run(args);
}

exitIfOutputFails();

await run(process.argv.slice(2)).catch((error) => complain(messageOf(error)));
exitOnceWritten();

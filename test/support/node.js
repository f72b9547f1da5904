import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const root = fileURLToPath(new URL('../..', import.meta.url));

export const COMMAND = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** What a Node process prints. It must exit by itself, with code 0. */
export async function runNode(args, { program = process.execPath, ...options } = {}) {
  const settings = { cwd: root, timeout: 25_000, ...options };
  return (await promisify(execFile)(program, args, settings)).stdout.trim();
}

/** The same for a module's source text, in which `h` is the package. */
export function runModule(source, flags = [], options = {}) {
  const module = `import * as h from 'hashlanes';${source}`;
  return runNode([...flags, '--input-type=module', '-e', module], options);
}

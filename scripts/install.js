// Installs the development tools of the repository, or of the folder named, unless they are there.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from './run.js';

const folder = join(root, process.argv[2] ?? '.');
const installed = join(folder, 'node_modules/.package-lock.json');
const changedAt = (file) => statSync(file).mtimeMs;

const isStale = () => changedAt(installed) < changedAt(join(folder, 'package-lock.json'));

// As `prepack` this runs under `npm pack`, which installs nothing, and as `postprepare` under npm's own
// installing. That builds an install from git. A `prepare` would make npm warn every user of a script.
const isInstalling = ['install', 'ci'].includes(process.env.npm_command);

if (!isInstalling && (!existsSync(installed) || isStale())) {
  // On Windows, npm is a batch file.
  const options = { cwd: folder, shell: process.platform === 'win32' };
  run(
    'npm',
    ['ci', '--no-dry-run', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'],
    options,
  );
}

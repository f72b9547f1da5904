// Before the suite: packs the package, and installs the tarball here as a user would.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../support/node.js';
import { here } from './support.js';

export default function install({ provide }) {
  const npm = (cwd, ...args) =>
    execFileSync('npm', [...args, '--silent', '--ignore-scripts'], { cwd, encoding: 'utf8' });
  const folder = mkdtempSync(join(tmpdir(), 'hashlanes-pack-'));
  const tarball = join(folder, npm(root, 'pack', '--pack-destination', folder).trim());
  npm(here('.'), 'install', '--no-save', '--no-audit', '--prefer-offline', tarball);
  provide('tarball', tarball);
  return () => rmSync(folder, { recursive: true });
}

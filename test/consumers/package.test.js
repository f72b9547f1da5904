// The package itself: its manifest, its size, and installing it from git.
import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, inject, test } from 'vitest';
import { BUNDLES, bundleSize } from '../../scripts/sizes.js';
import { root } from '../support/node.js';
import { here, passing, run, scratch, tool } from './support.js';

test('publint finds nothing', async () => {
  expect(await run(tool('publint'), ['run', '--strict', inject('tarball')])).toContain('All good');
});

test('Are the Types Wrong finds nothing', async () => {
  expect(await run(tool('attw'), [inject('tarball')])).toContain('No problems found');
});

test.each(Object.entries(BUNDLES))(
  'a browser bundle of %s takes at most %i bytes',
  async (names, limit) => {
    expect(await bundleSize(names, here('.'))).toBeLessThanOrEqual(limit);
  },
);

test('it installs from a git URL with no C toolchain', async (context) => {
  // A PATH with nothing but what npm and git need, and no cache in which to find Emscripten.
  const bin = scratch(context);
  for (const name of ['node', 'npm', 'git', 'sh', 'basename', 'sed', 'uname']) {
    symlinkSync((await run('sh', ['-c', `command -v ${name}`])).trim(), join(bin, name));
  }
  const project = scratch(context);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  const install = [
    'npm',
    'install',
    '--no-audit',
    '--prefer-offline',
    `git+${pathToFileURL(root)}`,
  ];
  await run('env', [`PATH=${bin}`, `XDG_CACHE_HOME=${bin}`, ...install], project);

  for (const file of ['check.js', 'runtime/import.js'])
    cpSync(here(`apps/${file}`), join(project, file));
  expect(JSON.parse(await run(process.execPath, ['runtime/import.js'], project))).toMatchObject(
    passing('threads'),
  );
});

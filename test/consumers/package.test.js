// The package itself: its manifest, its files, its size, and installing it.
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { expect, inject, test } from 'vitest';
import { newestNpm, runtime } from '../../scripts/programs.js';
import { BUNDLES, bundleSize, STANDALONE } from '../../scripts/sizes.js';
import { scratchFolder } from '../support/files.js';
import { deadLinksOf } from '../support/links.js';
import { root } from '../support/node.js';
import { ENTRIES, here, passing, run, tool } from './support.js';

test('publint finds nothing', async () => {
  expect(await run(tool('publint'), ['run', '--strict', inject('tarball')])).toContain('All good');
});

test('Are the Types Wrong finds nothing', async () => {
  expect(await run(tool('attw'), [inject('tarball')])).toContain('No problems found');
});

const filesIn = (folder) => readdirSync(folder, { recursive: true }).sort();
const installed = here('node_modules/hashlanes');

test('it carries its docs', () => {
  expect(filesIn(join(installed, 'docs'))).toEqual(filesIn(join(root, 'docs')));
  expect(readdirSync(installed)).toEqual(
    expect.arrayContaining(['LICENSE', 'README.md', 'SECURITY.md']),
  );
});

test('no link in it is dead', () => {
  const pages = filesIn(installed).filter((file) => file.endsWith('.md'));
  expect(pages).toContain('docs/guides/logins.md');
  expect(pages.flatMap((page) => deadLinksOf(installed, page))).toEqual([]);
});

test("it carries the entries' declarations and no others, and not the tests' entry", () => {
  const files = filesIn(join(installed, 'dist'));
  expect(files.filter((file) => /\.[cm]?ts$/.test(file))).toEqual(
    [
      ...ENTRIES.flatMap(({ name }) => [`types/cjs/${name}.d.ts`, `types/esm/${name}.d.ts`]),
      'compat/argon2.d.cts',
      'compat/bcrypt.d.cts',
      'worker/node.d.cts',
      'worker/web.d.ts',
    ].sort(),
  );
  expect(files.filter((file) => file.includes('testing'))).toEqual([]);
});

test.each(Object.entries(BUNDLES))(
  'a browser bundle of %s takes at most %i bytes',
  async (names, limit) => {
    expect(await bundleSize(names, here('.'))).toBeLessThanOrEqual(limit);
  },
);

test.each(Object.entries(STANDALONE))('the standalone %s takes at most %i bytes', (name, limit) => {
  for (const file of [`${name}.js`, `${name}.global.js`]) {
    const bytes = readFileSync(join(installed, 'dist/standalone', file));
    expect(gzipSync(bytes, { level: 9 }).length).toBeLessThanOrEqual(limit);
  }
});

function emptyProject() {
  const project = scratchFolder();
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  return project;
}

test('installing it runs no script, and npm warns of none', async () => {
  const install = 'npm install --offline --no-audit --no-fund --foreground-scripts "$0" 2>&1';
  const output = await run('sh', ['-c', install, inject('tarball')], emptyProject());
  expect(output.trim()).toMatch(/^added 1 package in \w+$/);
});

/** A PATH with nothing but what npm and git need, and no cache in which to find Emscripten. */
async function withOnly(programs) {
  const bin = scratchFolder();
  for (const name of ['node', 'npm', 'git', 'sh', 'basename', 'sed', 'uname'])
    symlinkSync(
      programs[name] ?? (await run('sh', ['-c', `command -v ${name}`])).trim(),
      join(bin, name),
    );
  return (script, cwd) =>
    run(
      'env',
      [
        `PATH=${bin}`,
        `XDG_CACHE_HOME=${bin}`,
        'npm_config_prefer_offline=true',
        'sh',
        '-ec',
        script,
      ],
      cwd,
    );
}

test("the README's commands work with the newest npm, and need no C toolchain", async () => {
  const shell = await withOnly({ node: runtime('Node 24'), npm: newestNpm() });
  expect(await shell('npm --version')).toMatch(/^12\./);
  const readme = readFileSync(join(root, 'README.md'), 'utf8');
  const commands = /```sh\n(.*?)```/s.exec(readme)[1].trim().split('\n');
  const [clone, project] = [join(scratchFolder(), 'hashlanes'), emptyProject()];
  await shell(`git clone --quiet '${root}' '${clone}'`);
  // CI runs `npm test` itself.
  for (const command of commands.filter((line) => !line.startsWith('npm test')))
    await shell(
      command.replace('path/to/clone', clone),
      command.includes('in your project') ? project : clone,
    );
  writeFileSync(join(project, 'try.mjs'), /```js\n(.*?)```/s.exec(readme)[1]);
  expect(await shell('node try.mjs', project)).toMatch(/^true\n[\da-f]{64}\n$/);
});

test('it also installs from a git URL, where npm allows that', async () => {
  const [shell, project] = [await withOnly({}), emptyProject()];
  await shell(`npm install --no-audit git+${pathToFileURL(root)}`, project);
  for (const file of ['check.js', 'runtime/import.js'])
    cpSync(here(`apps/${file}`), join(project, file));
  expect(JSON.parse(await run(process.execPath, ['runtime/import.js'], project))).toMatchObject(
    passing('threads'),
  );
});

// The code blocks of the README and the manual type-check and run, their links lead somewhere, and
// they leave out no export or error code.
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { ISOLATION_HEADERS, launchChromium, serve } from '../support/browsers.js';
import { deadLinksOf } from '../support/links.js';
import { namedBlocksOf, PAGES, readPage } from '../support/manual.js';
import { root, runNode } from '../support/node.js';

const BLOCKS = PAGES.flatMap((page) =>
  [...readPage(page).matchAll(/^```[jt]s( browser)?\n(.*?)^```/gms)].map(
    ([, browser, code], i) => ({
      name: `${page.replace(/\W/g, '-')}-${i + 1}`,
      isForBrowser: browser !== undefined,
      code,
    }),
  ),
);

const project = mkdtempSync(join(tmpdir(), 'hashlanes-docs-'));
afterAll(() => rmSync(project, { recursive: true }));
mkdirSync(join(project, 'node_modules'));
symlinkSync(root, join(project, 'node_modules/hashlanes'));
symlinkSync(join(root, 'node_modules/@types'), join(project, 'node_modules/@types'));
cpSync(join(root, 'dist'), join(project, 'hashlanes'), { recursive: true });
writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
for (const { name, code } of BLOCKS)
  for (const type of ['js', 'ts']) writeFileSync(join(project, `${name}.${type}`), code);

test('the blocks type-check, strictly', async () => {
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  const flags = [
    '--strict',
    '--noImplicitAny',
    'false', // The blocks are JavaScript, whose parameters have no types.
    '--noEmit',
    '--module',
    'nodenext',
    '--types',
    'node',
    '--skipLibCheck',
  ];
  const checked = runNode([tsc, ...flags, ...BLOCKS.map(({ name }) => `${name}.ts`)], {
    cwd: project,
  });
  expect(BLOCKS.length).toBeGreaterThan(5);
  expect(await checked.catch(({ stdout, message }) => stdout || message)).toBe('');
});

test.each(BLOCKS.filter(({ isForBrowser }) => !isForBrowser))(
  '$name runs in Node',
  async ({ name }) => {
    await expect(
      runNode([`${name}.js`], {
        cwd: project,
        env: { ...process.env, PEPPER: 'for the guide to logins' },
      }),
    ).resolves.toBeTypeOf('string');
  },
);

test.each(BLOCKS.filter(({ isForBrowser }) => isForBrowser))(
  '$name runs in Chromium',
  async ({ name }) => {
    const importMap =
      '<script type="importmap">{ "imports": { "hashlanes": "/hashlanes/web/index.js" } }</script>';
    writeFileSync(join(project, 'index.html'), `<!doctype html>${importMap}<body>`);
    const [server, browser] = await Promise.all([
      serve(project, ISOLATION_HEADERS),
      launchChromium(),
    ]);
    onTestFinished(() => Promise.all([browser.close(), server.close()]));
    const page = await browser.newPage();
    await page.goto(`${server.url}index.html`);
    const info = await page.evaluate(
      `import('/${name}.js').then(() => import('hashlanes')).then((h) => h.runtimeInfo())`,
    );
    expect(info.mode).not.toBe('inline');
  },
);

test('named blocks stand only on the pages whose tests run them', () => {
  const pages = PAGES.filter((page) => Object.keys(namedBlocksOf(page)).length > 0);
  expect(pages.sort()).toEqual([
    'docs/guides/browser-keys.md',
    'docs/guides/users-table.md',
    'docs/reference/formats.md',
    'docs/reference/recipes.md',
  ]);
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  expect(deadLinksOf(root, page)).toEqual([]);
});

test('the manual names every export', async () => {
  const manual = PAGES.map(readPage).join('\n');
  const names = Object.keys({
    ...(await import('hashlanes')),
    ...(await import('hashlanes/formats')),
  });
  expect(names.filter((name) => !new RegExp(`\`${name}\\b`).test(manual))).toEqual([]);
});

test('the table of errors has exactly the codes that the types declare', () => {
  const [, union] = /type HashlanesErrorCode = (.*);/.exec(readPage('dist/types/esm/index.d.ts'));
  const listed = readPage('docs/reference/errors.md').match(/(?<=^\| `)[A-Z_]+(?=` \|)/gm);
  expect(listed.sort()).toEqual(union.match(/[A-Z_]+/g).sort());
});

// The package through each bundler, with no plugin or setting, on an isolated page in Chromium.
import { createHash, randomBytes } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import commonjs from '@rollup/plugin-commonjs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { build as esbuild } from 'esbuild';
import { rollup } from 'rollup';
import * as vite from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import webpack from 'webpack';
import { ISOLATION_HEADERS, launchChromium, serve } from '../support/browsers.js';
import { scratchFolder } from '../support/files.js';
import { here, passing, run, startServer, tool, visit } from './support.js';

const app = here('apps/bundled');

/** Each bundler builds once, into a folder of this one. */
const builds = mkdtempSync(join(tmpdir(), 'hashlanes-bundles-'));
afterAll(() => rmSync(builds, { recursive: true }));

let browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

async function expectThreads(context, url) {
  const { page, result } = await visit(context, browser, url);
  expect(result).toMatchObject(passing('threads'));
  await expect.poll(() => page.workers().length).toBe(2);
  return page;
}

function expectNoNodeImport(folder) {
  const scripts = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.js'));
  const texts = scripts.map((file) => readFileSync(join(folder, file), 'utf8'));
  expect(texts.some((text) => text.includes('kdf_work'))).toBe(true);
  expect(scripts.filter((_, i) => /["'`]node:|worker_threads/.test(texts[i]))).toEqual([]);
}

async function runWebpack(settings) {
  const stats = await promisify(webpack)(settings);
  expect(stats.toJson()).toMatchObject({ errors: [], warnings: [] });
}

const BUNDLERS = {
  Vite: (outDir) =>
    vite.build({ root: app, configFile: false, logLevel: 'error', build: { outDir } }),
  webpack: (path) =>
    runWebpack({ mode: 'production', entry: join(app, 'main.js'), output: { path } }),
  esbuild: (outdir) =>
    esbuild({
      entryPoints: [join(app, '*.js')],
      outdir,
      bundle: true,
      format: 'esm',
      splitting: true,
      minify: true,
      keepNames: true,
    }),
  'esbuild, in one file': (outdir) =>
    esbuild({
      entryPoints: [join(app, '*.js')],
      outdir,
      bundle: true,
      format: 'esm',
      minify: true,
      keepNames: true,
    }),
};

async function publish(context, bundler, headers) {
  const folder = join(builds, bundler);
  if (!existsSync(folder)) {
    cpSync(join(app, 'index.html'), join(folder, 'index.html'));
    await BUNDLERS[bundler](folder);
  }
  const server = await serve(folder, { ...ISOLATION_HEADERS, ...headers });
  context.onTestFinished(server.close);
  return { folder, server };
}

test.for(Object.keys(BUNDLERS))('%s', async (bundler, context) => {
  const { folder, server } = await publish(context, bundler);
  expectNoNodeImport(folder);
  await expectThreads(context, `${server.url}index.html`);
});

test.for([
  ['Vite', 'entry'],
  ['webpack', 'entry'],
  ['webpack', 'import'],
  ['esbuild', 'import'],
])('%s, under a strict CSP, with hashlanes/worker as an %s', async ([bundler, how], context) => {
  const policy = { 'Content-Security-Policy': "default-src 'self' 'wasm-unsafe-eval'" };
  const { server } = await publish(context, bundler, policy);
  await expectThreads(context, `${server.url}index.html?${how}`);
});

test('Vite, in development', async (context) => {
  const server = await vite.createServer({
    root: app,
    configFile: false,
    logLevel: 'error',
    cacheDir: scratchFolder(),
    server: { host: '127.0.0.1', headers: ISOLATION_HEADERS },
  });
  context.onTestFinished(() => server.close());
  await server.listen();
  await expectThreads(context, server.resolvedUrls.local[0]);
});

test('a page downloads the 64-bit kernel only once it asks for 4 GiB', async (context) => {
  const { server } = await publish(context, 'Vite');
  const page = await expectThreads(context, `${server.url}index.html`);
  const downloads = () => server.requested.filter((path) => path.includes('memory64'));
  expect(downloads()).toEqual([]);

  // From Argon2's reference implementation.
  const tag = 'ffdccd409572b2879e53f7f2fdf13fa84917cb632c5123a38ad55d2e73eff79d';
  const costs = '{ memoryKiB: 2 ** 22, passes: 1, parallelism: 8 }';
  expect(
    await page.evaluate(
      `argon2dInHex('correct horse battery staple', 'sixteen byte slt', ${costs})`,
    ),
  ).toBe(tag);
  expect(downloads()).toHaveLength(1);
});

test.for(['--turbopack', '--webpack'])(
  'Next.js %s, in a client, a route and middleware',
  async (flag, context) => {
    const folder = here('apps/next');
    await run(tool('next'), ['build', flag], folder);
    expectNoNodeImport(join(folder, '.next/static'));
    const url = await startServer(
      context,
      tool('next'),
      (port) => ['start', '-H', '127.0.0.1', '-p', port],
      folder,
    );
    await expectThreads(context, url);
    expect(await (await fetch(`${url}check`)).json()).toMatchObject(passing('threads'));

    // Long enough that hashStream must pause, which it cannot do with a MessageChannel there.
    const body = randomBytes(6 << 20);
    const response = await fetch(`${url}middleware`, { method: 'POST', body });
    expect(await response.json()).toMatchObject({
      ...passing('inline'),
      runtime: 'edge-runtime',
      bodyDigest: createHash('sha256').update(body).digest('hex'),
    });
  },
);

describe('a server that both imports and requires the package has one pool, and only what it uses', () => {
  const entry = here('apps/server-bundle/main.mjs');

  test.each(
    Object.entries({
      esbuild: (file) =>
        esbuild({ entryPoints: [entry], bundle: true, platform: 'node', outfile: file }),
      webpack: (file) =>
        runWebpack({
          mode: 'production',
          target: 'node',
          entry,
          output: { path: dirname(file), filename: basename(file) },
        }),
      Rollup: async (file) =>
        (await rollup({ input: entry, plugins: [nodeResolve(), commonjs()] })).write({
          file,
          format: 'cjs',
          inlineDynamicImports: true,
        }),
      'Rollup, for Node': async (file) =>
        (
          await rollup({
            input: entry,
            plugins: [nodeResolve({ exportConditions: ['node'] }), commonjs()],
          })
        ).write({ file, format: 'cjs' }),
    }),
  )('%s', async (_, bundle) => {
    const file = join(scratchFolder(), 'server.cjs');
    await bundle(file);
    for (const program of [entry, file])
      expect(await run(process.execPath, [program])).toBe('17\n');
    expect(statSync(file).size).toBeLessThan(130_000);
  });
});

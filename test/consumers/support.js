import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll } from 'vitest';
import { PUBLIC_ENTRIES } from '../../scripts/declarations.js';
import { freePort } from '../support/browsers.js';
import { namedBlocksOf } from '../support/manual.js';

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const tool = (name) => here(`node_modules/.bin/${name}`);

/** What apps/check.js gives, in this mode. The digest is the first of RFC 9861 section 5. */
export const passing = (mode) => ({
  right: true,
  wrong: false,
  foreign: true,
  digest: '1ac2d450fc3b4205d19da7bfca1b37513c0803577ac7167f06fe2ce1f0ef39e5',
  mode,
});

/** Every entry but the worker's, by its name in dist/ and by what a user imports. */
export const ENTRIES = PUBLIC_ENTRIES.map((name) => ({
  name,
  specifier: name === 'index' ? 'hashlanes' : `hashlanes/${name}`,
}));

/** As a user's shell would have it, with telemetry and update checks turned off. */
const env = {
  ...process.env,
  NODE_ENV: undefined,
  npm_config_loglevel: undefined,
  NO_COLOR: '1',
  DO_NOT_TRACK: '1',
  DENO_NO_UPDATE_CHECK: '1',
  DENO_DIR: here('node_modules/hashlanes/.deno'), // Its cache would outlive a reinstall.
  NEXT_TELEMETRY_DISABLED: '1',
  WRANGLER_SEND_METRICS: 'false',
  WRANGLER_SEND_ERROR_REPORTS: 'false',
  WRANGLER_HIDE_BANNER: 'true',
};

/** What a program prints. It must exit by itself, with code 0. */
export async function run(program, args, cwd = here('.')) {
  try {
    return (await promisify(execFile)(program, args, { cwd, env, timeout: 120_000 })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** Runs a server on loopback until the end of the test, and gives its URL once it answers. */
export async function startServer({ onTestFinished }, program, argsFor, cwd) {
  const port = await freePort();
  const child = spawn(program, argsFor(String(port)), {
    cwd,
    env,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exited = once(child, 'exit');
  onTestFinished(() => child.kill() && exited);
  const url = `http://127.0.0.1:${port}/`;
  for (let attempt = 0; attempt < 300 && child.exitCode === null; attempt++) {
    if (await fetch(url).catch(() => false)) return url;
    await setTimeout(100);
  }
  throw new Error(`${program} did not answer`);
}

/** Opens a page until the end of the test, and gives it with what the app wrote into its title. */
export async function visit({ onTestFinished }, browser, url) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(url);
  for (let attempt = 0; attempt < 600; attempt++) {
    const title = await page.title();
    if (title.startsWith('{')) return { page, result: JSON.parse(title) };
    await setTimeout(100);
  }
  throw new Error(`${url} gave no result`);
}

/** A project that lasts until the end of the test, with these files. It finds this folder's packages. */
export function projectWith({ onTestFinished }, files) {
  const folder = mkdtempSync(here('apps/scratch-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries({ 'package.json': '{}', ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** A page's named blocks, as modules. From their folder, Node loads them untransformed and finds the packed package. */
export function recipesOf(page) {
  const blocks = namedBlocksOf(page);
  const folder = mkdtempSync(here('node_modules/.recipes-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  for (const [name, code] of Object.entries(blocks))
    writeFileSync(join(folder, `${name}.mjs`), code);
  return { names: Object.keys(blocks), recipe: (name) => import(join(folder, `${name}.mjs`)) };
}

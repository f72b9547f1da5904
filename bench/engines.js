// An engine runs a function of measurements/ in a fresh process or page.
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { runtime } from '../scripts/programs.js';
import {
  findChromium,
  findFirefox,
  ISOLATION_HEADERS,
  launchChromium,
  launchFirefox,
  serve,
} from '../test/support/browsers.js';
import { findWebKit, launchWebKit } from '../test/support/webkit.js';
import { OUR_CALLS, wasmFiles } from './contenders/argon2.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const capture = async (program, args) =>
  (await promisify(execFile)(program, args, { maxBuffer: 2 ** 26 })).stdout;

async function startRuntime(name) {
  // Where this process is such a Node already, as on a hosted runner, nothing needs installing.
  const isThisNode = name === `Node ${parseInt(process.versions.node, 10)}`;
  const program = isThisNode ? process.execPath : runtime(name);
  return {
    version: (await capture(program, ['--version'])).trim().replace('v', ''),
    async run(measurement, options = {}, flags = []) {
      const args = [...flags, here('child.js'), measurement, JSON.stringify(options)];
      return JSON.parse(await capture(program, args));
    },
    close() {},
  };
}

/** Serves the measurements, bundled for a page. */
async function serveSite() {
  const site = mkdtempSync(join(tmpdir(), 'hashlanes-bench-'));
  const bundling = { outdir: site, bundle: true, splitting: true, minify: true, format: 'esm' };
  const external = [
    'node:*',
    'argon2',
    'bcrypt',
    '@node-rs/argon2',
    '@phi-ag/argon2/node',
    '*/dist/node/testing.js',
    '/ours.js',
  ];
  await build({ ...bundling, entryPoints: [here('measurements/index.js')], external });
  const stdin = { contents: `export { ${OUR_CALLS} } from 'hashlanes'`, resolveDir: here('.') };
  await build({ ...bundling, stdin, entryNames: 'ours' });
  for (const file of wasmFiles) cpSync(here(`node_modules/${file}`), join(site, file));
  const server = await serve(site, ISOLATION_HEADERS);
  return {
    url: server.url,
    async close() {
      await server.close();
      rmSync(site, { recursive: true });
    },
  };
}

/** Gives each page a context, and so a process, of its own. */
const withContexts = (launch) => async () => {
  const browser = await launch();
  return {
    version: /[\d.]+/.exec(await browser.version())[0],
    async inNewPage(use) {
      const context = await (browser.newContext?.() ?? browser.createBrowserContext());
      return use(await context.newPage()).finally(() => context.close());
    },
    close: () => browser.close(),
  };
};

/** WebKit's driver has no contexts, so each page gets a browser of its own. */
function withWebKit() {
  return {
    async inNewPage(use) {
      const browser = await launchWebKit();
      this.version = browser.version;
      return use(browser).finally(browser.close);
    },
    close() {},
  };
}

async function startBrowser(name, find, launch) {
  if (!find())
    throw new Error(`${name} is not on PATH. Install it, or leave it out with --engine.`);
  const browser = await launch();
  const site = await serveSite();
  const close = () => Promise.all([browser.close(), site.close()]);

  const run = (measurement, options = {}) =>
    browser.inNewPage(async (page) => {
      await page.goto(site.url);
      if (options.path) {
        await page.setContent('<input type="file" multiple>');
        if (page.setInputFiles) await page.setInputFiles('input', options.path);
        else await (await page.$('input')).uploadFile(...[options.path].flat());
      }
      await setTimeout(500); // The browser is still busy with the new page.
      const call = `all.${measurement}(${JSON.stringify(options)})`;
      return JSON.parse(
        await page.evaluate(`import('/index.js').then((all) => ${call}).then(JSON.stringify)`),
      );
    });

  try {
    // Without shared memory the library falls back to one worker a job, and says nothing.
    const { mode } = await run('runtimeInfo');
    if (mode !== 'threads') throw new Error(`${name} runs in the mode '${mode}', not 'threads'.`);
  } catch (error) {
    await close();
    throw error;
  }
  return { version: browser.version, run, close };
}

export const ENGINES = {
  'Node 24': startRuntime,
  Chromium: (name) => startBrowser(name, findChromium, withContexts(launchChromium)),
  Firefox: (name) => startBrowser(name, findFirefox, withContexts(launchFirefox)),
  WebKit: (name) => startBrowser(name, findWebKit, withWebKit),
  Bun: startRuntime,
  'Node 20': startRuntime,
};

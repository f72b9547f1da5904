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
import { OUR_CALLS, wasmFiles } from './contenders/argon2.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const capture = async (program, args) =>
  (await promisify(execFile)(program, args, { maxBuffer: 2 ** 26 })).stdout;

async function startRuntime(name) {
  const program = runtime(name);
  return {
    version: (await capture(program, ['--version'])).trim().replace('v', ''),
    run: async (measurement, options = {}) =>
      JSON.parse(await capture(program, [here('child.js'), measurement, JSON.stringify(options)])),
    close() {},
  };
}

async function startBrowser(name, find, launch) {
  if (!find())
    throw new Error(`${name} is not on PATH. Install it, or leave it out with --engine.`);
  const site = mkdtempSync(join(tmpdir(), 'hashlanes-bench-'));
  const bundling = { outdir: site, bundle: true, splitting: true, minify: true, format: 'esm' };
  const external = [
    'node:*',
    'argon2',
    'argon2-for-node-20',
    'bcrypt',
    '@node-rs/argon2',
    '@phi-ag/argon2/node',
    '/ours.js',
  ];
  await build({ ...bundling, entryPoints: [here('measurements/index.js')], external });
  const stdin = { contents: `export { ${OUR_CALLS} } from 'hashlanes'`, resolveDir: here('.') };
  await build({ ...bundling, stdin, entryNames: 'ours' });
  for (const file of wasmFiles) cpSync(here(`node_modules/${file}`), join(site, file));
  const server = await serve(site, ISOLATION_HEADERS);
  const browser = await launch();

  return {
    version: /[\d.]+/.exec(await browser.version())[0],
    async run(measurement, options = {}) {
      // A context, and so a process, of its own.
      const context = await (browser.newContext?.() ?? browser.createBrowserContext());
      const page = await context.newPage();
      await page.goto(server.url);
      if (options.path) {
        await page.setContent('<input type="file">');
        await page.setInputFiles('input', options.path);
      }
      await setTimeout(500); // The browser is still busy with the new context.
      const result = await page.evaluate(
        `import('/index.js').then((all) => all.${measurement}(${JSON.stringify(options)})).then(JSON.stringify)`,
      );
      await context.close();
      return JSON.parse(result);
    },
    async close() {
      await Promise.all([browser.close(), server.close()]);
      rmSync(site, { recursive: true });
    },
  };
}

export const ENGINES = {
  'Node 24': startRuntime,
  Chromium: (name) => startBrowser(name, findChromium, launchChromium),
  Firefox: (name) => startBrowser(name, findFirefox, launchFirefox),
  Bun: startRuntime,
  'Node 20': startRuntime,
};

// An engine runs a function of measure.js in a fresh process or page.
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import {
  findChromium,
  ISOLATION_HEADERS,
  launchChromium,
  serve,
} from '../test/support/browsers.js';
import { wasmFiles } from './suites/argon2.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

async function node() {
  return {
    hasFiles: true,
    title: `Node ${process.versions.node}`,
    async run(measurement, options) {
      const args = [here('child.js'), measurement, JSON.stringify(options)];
      return JSON.parse((await promisify(execFile)(process.execPath, args)).stdout);
    },
    close() {},
  };
}

async function chromium() {
  if (!findChromium()) return undefined;
  const site = mkdtempSync(join(tmpdir(), 'hashlanes-bench-'));
  await build({
    entryPoints: [here('measure.js')],
    outdir: site,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    external: ['node:*', 'argon2', 'argon2-for-node-20', '@node-rs/argon2', '@phi-ag/argon2/node'],
  });
  for (const file of wasmFiles) cpSync(here(`node_modules/${file}`), join(site, file));
  const server = await serve(site, ISOLATION_HEADERS);
  const browser = await launchChromium();

  return {
    title: `Chromium ${browser.version()}, isolated page`,
    async run(measurement, options) {
      const page = await browser.newPage(); // In a context, and so a process, of its own.
      await page.goto(server.url);
      await setTimeout(500); // The browser is still busy with the new context.
      const result = await page.evaluate(
        async ([name, given]) => (await import('/measure.js'))[name](given),
        [measurement, options],
      );
      await page.close();
      return result;
    },
    async close() {
      await Promise.all([browser.close(), server.close()]);
      rmSync(site, { recursive: true });
    },
  };
}

export const engines = { node, chromium };

// Browsers and a loopback server, for the browser tests and the benchmark.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { delimiter, extname, join } from 'node:path';

export const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' };

export function findOnPath(names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export const findChromium = () =>
  process.env.CHROMIUM || findOnPath(['chromium', 'chromium-browser', 'google-chrome']);

export const findFirefox = () => process.env.FIREFOX || findOnPath(['firefox-esr', 'firefox']);

/** By Puppeteer, since Playwright drives only a Firefox of its own. Their pages are much alike. */
export async function launchFirefox() {
  const { launch } = await import('puppeteer-core');
  return launch({ browser: 'firefox', executablePath: findFirefox(), protocolTimeout: 1_800_000 });
}

export async function launchChromium(flags = []) {
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath: findChromium(), args: ['--disable-quic', ...flags] });
}

/** For tests that drive both browsers with one script. Playwright turns the sandbox off too: root has none. */
export async function launchChromiumByPuppeteer() {
  const { launch } = await import('puppeteer-core');
  return launch({ executablePath: findChromium(), args: ['--disable-quic', '--no-sandbox'] });
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Serves an empty page at / and the files of a folder, all with the given headers. */
export async function serve(folder, headers = {}) {
  const requested = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    requested.push(pathname);
    try {
      const isPage = pathname === '/';
      const body = isPage ? '<!doctype html><body>' : await readFile(join(folder, pathname));
      const type = isPage ? 'text/html' : (TYPES[extname(pathname)] ?? 'text/plain');
      response.writeHead(200, { ...headers, 'Content-Type': type }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    requested,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}

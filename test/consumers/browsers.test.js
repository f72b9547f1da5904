// The package in browsers, with no bundler.
import { createHash } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import keyParameters from '../fixtures/key-parameters-v1.json';
import { ISOLATION_HEADERS, launchChromium, launchFirefox, serve } from '../support/browsers.js';
import { here, passing, visit } from './support.js';

const policy = (text) => ({ ...ISOLATION_HEADERS, 'Content-Security-Policy': text });
const STRICT = policy("default-src 'self'; script-src 'self' 'wasm-unsafe-eval'");
const TRUSTED_TYPES = policy("require-trusted-types-for 'script'; trusted-types app");

const because = (mode, why) => ({ ...passing(mode), reason: expect.stringMatching(why) });

const ROWS = [
  ['an isolated page', ISOLATION_HEADERS, '', passing('threads')],
  ['a plain page', {}, '', because('worker', /not cross-origin isolated/)],
  ['a Web Worker, isolated', ISOLATION_HEADERS, 'in=worker', passing('threads')],
  ['a Web Worker, not isolated', {}, 'in=worker', because('worker', /not cross-origin isolated/)],
  [
    'a service worker, isolated',
    ISOLATION_HEADERS,
    'in=serviceWorker',
    because('inline', /no Worker/),
  ],
  ['a service worker, not isolated', {}, 'in=serviceWorker', because('inline', /no Worker/)],
  ['a strict CSP', STRICT, '', because('inline', /worker-src blob:/)],
  ['a strict CSP, with the worker file', STRICT, 'file', passing('threads')],
  ['Trusted Types', TRUSTED_TYPES, '', because('inline', /could not start: .*(Trusted|CSP)/)],
  ['Trusted Types, with the worker file', TRUSTED_TYPES, 'file', passing('threads')],
  [
    'a CSP that forbids WebAssembly',
    policy("default-src 'self'"),
    '',
    { code: 'WASM_UNAVAILABLE', message: expect.stringContaining("needs 'wasm-unsafe-eval'") },
  ],
];

const [KEYS] = keyParameters.cases;

const USE_STANDALONE = `async (passwords, files) => {
  const stored = await passwords.hashPassword('right', { memoryKiB: 8192 });
  const { login } = await passwords.deriveKeys(
    ${JSON.stringify(KEYS.password)}, '${KEYS.parameters}', { login: ${KEYS.keys.login.length / 2} });
  const blobs = [3e6, ...Array(20).fill(1000)].map((length) => new Blob([new Uint8Array(length)]));
  const results = await Array.fromAsync(files.hashFiles(files.sha256, blobs));
  return {
    logins: await Promise.all(['right', 'wrong'].map((attempt) => passwords.verifyPassword(stored, attempt))),
    key: passwords.toHex(login),
    digests: results.map(({ digests }) => files.toHex(digests)),
    infos: await Promise.all([passwords, files].map(async (one) => ({ mode: (await one.runtimeInfo()).mode }))),
  };
}`;

describe.each([
  ['Chromium', launchChromium],
  ['Firefox', launchFirefox],
])('%s', (engine, launch) => {
  const IN_FIREFOX_WORKER = because('inline', /Firefox sometimes hangs/);
  let browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  async function host(context, headers) {
    const server = await serve(here('.'), headers);
    context.onTestFinished(server.close);
    return server;
  }

  async function resultOf(context, headers, query) {
    const { url } = await host(context, headers);
    return (await visit(context, browser, `${url}apps/web/index.html?${query}`)).result;
  }

  test.for(ROWS)('%s', async ([, headers, query, expected], context) => {
    const isNested = engine === 'Firefox' && query === 'in=worker';
    expect(await resultOf(context, headers, query)).toMatchObject(
      isNested ? IN_FIREFOX_WORKER : expected,
    );
  });

  test('a script from another origin', async (context) => {
    const other = await host(context, { 'Access-Control-Allow-Origin': '*' });
    expect(await resultOf(context, ISOLATION_HEADERS, `origin=${other.url}`)).toMatchObject(
      passing('threads'),
    );
    expect(other.requested).toContain('/node_modules/hashlanes/dist/web/index.js');
  });

  const LOADERS = {
    modules: (urls) => `Promise.all(${urls}.map((url) => import(url + '.js')))
      .then((modules) => (${USE_STANDALONE})(...modules))`,
    'classic scripts': (urls) => `Promise.all(${urls}.map((url) => new Promise((onload) =>
      document.head.append(Object.assign(document.createElement('script'), { src: url + '.global.js', onload })))))
      .then(() => (${USE_STANDALONE})(hashlanes, hashlanes))`,
    importScripts: (urls) => `new Promise((resolve) => {
      const source = ${JSON.stringify(`importScripts(...${urls}.map((url) => url + '.global.js'));
        (${USE_STANDALONE})(hashlanes, hashlanes).catch(String).then(postMessage);`)};
      new Worker(URL.createObjectURL(new Blob([source]))).onmessage = ({ data }) => resolve(data);
    })`,
  };

  test.for(Object.keys(LOADERS))(
    'the standalone files from another origin, as %s',
    async (how, context) => {
      const headers = {
        'Access-Control-Allow-Origin': '*',
        'Cross-Origin-Resource-Policy': 'cross-origin',
      };
      const [own, other] = [await host(context, ISOLATION_HEADERS), await host(context, headers)];
      const page = await browser.newPage();
      context.onTestFinished(() => page.close());
      await page.goto(own.url);
      const urls = ['passwords', 'files'].map(
        (name) => `${other.url}node_modules/hashlanes/dist/standalone/${name}`,
      );
      const mode = engine === 'Firefox' && how === 'importScripts' ? 'inline' : 'threads';
      expect(await page.evaluate(LOADERS[how](JSON.stringify(urls)))).toEqual({
        logins: [true, false],
        key: KEYS.keys.login,
        digests: Array(21)
          .fill(createHash('sha256').update(Buffer.alloc(1000)).digest('hex'))
          .with(0, createHash('sha256').update(Buffer.alloc(3e6)).digest('hex')),
        infos: [{ mode }, { mode }],
      });
      expect(other.requested).toHaveLength(2);
    },
  );
});

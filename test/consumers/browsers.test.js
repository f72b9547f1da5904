// The package in browsers, with no bundler.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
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

describe.each([
  ['Chromium', launchChromium],
  ['Firefox', launchFirefox],
])('%s', (_, launch) => {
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
    expect(await resultOf(context, headers, query)).toMatchObject(expected);
  });

  test('a script from another origin', async (context) => {
    const other = await host(context, { 'Access-Control-Allow-Origin': '*' });
    expect(await resultOf(context, ISOLATION_HEADERS, `origin=${other.url}`)).toMatchObject(
      passing('threads'),
    );
    expect(other.requested).toContain('/node_modules/hashlanes/dist/web/index.js');
  });
});

// The page of examples/web, in Chromium and Firefox. The tests of each card are in web/.
import { afterAll, afterEach, beforeAll, describe, expect } from 'vitest';
import { launchChromiumByPuppeteer, launchFirefox } from '../support/browsers.js';
import { startListener } from '../support/examples.js';
import { WebPage } from '../support/web-page.js';
import { testBenchmark } from './web/benchmark.js';
import { testFiles } from './web/files.js';
import { testNote } from './web/note.js';

const startServer = (...flags) =>
  startListener(process.execPath, ['examples/web/server.js', '--port=0', ...flags]);

let isolated, plain;
beforeAll(async () => {
  [isolated, plain] = await Promise.all([startServer(), startServer('--no-isolation')]);
});
afterAll(() => Promise.all([isolated?.stop(), plain?.stop()]));

describe.each([
  ['Chromium', launchChromiumByPuppeteer],
  ['Firefox', launchFirefox],
])('in %s', (name, launch) => {
  const page = new WebPage();
  let browser;
  beforeAll(async () => {
    browser = await launch();
    await page.start(browser, { isolated: isolated.url, plain: plain.url });
  });
  afterAll(() => browser?.close());
  afterEach(async () => {
    expect(page.errors.splice(0)).toEqual([]);
    expect(await page.getAll('img'), 'text that became markup').toEqual([]);
  });

  describe('the note', () => testNote(page));
  describe('the files', () => testFiles(page));
  describe('the benchmark', () => testBenchmark(page, name));
});

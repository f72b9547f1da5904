// A file that the user chose, in each engine and each mode.
import { createHash } from 'node:crypto';
import { blake3 } from '@noble/hashes/blake3.js';
import { kt128 } from '@noble/hashes/sha3-addons.js';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ISOLATION_HEADERS, launchChromium, launchFirefox, serve } from '../support/browsers.js';
import { hex, pattern } from '../support/bytes.js';
import { scratchFile } from '../support/files.js';
import { root } from '../support/node.js';
import { launchWebKit } from '../support/webkit.js';

const bytes = pattern(13_000_001);
const partSize = 5_000_000;
const digestOf = (name, data = bytes) => createHash(name).update(data).digest('hex');
const tree = hex(blake3(bytes));

const EXPECTED = {
  blake3: tree,
  lastFraction: 1,
  several: [digestOf('md5'), digestOf('sha256'), hex(kt128(bytes))],
  response: tree,
  tapped: [digestOf('md5'), bytes.length],
  parts: [0, 1, 2].map((i) => digestOf('md5', bytes.subarray(i * partSize, (i + 1) * partSize))),
};

describe.each([
  ['Chromium', launchChromium],
  ['Firefox', launchFirefox],
  ['WebKit', launchWebKit],
])('%s', (_, launch) => {
  let browser;
  let page;
  beforeAll(async () => {
    browser = await launch();
    page = browser.newPage ? await browser.newPage() : browser; // WebKit's driver has one page.
  });
  afterAll(() => browser?.close());

  const choose = async (path) =>
    page.setInputFiles
      ? page.setInputFiles('input', path)
      : (await page.$('input')).uploadFile(path);

  test.each([
    { mode: 'threads', headers: ISOLATION_HEADERS, threads: 2 },
    { mode: 'worker', headers: {}, threads: 2 },
    { mode: 'inline', headers: {}, threads: 0 },
  ])('$mode', async ({ mode, headers, threads }) => {
    const server = await serve(root, headers);
    onTestFinished(() => server.close());
    await page.goto(server.url);
    await page.evaluate('void (document.body.innerHTML = "<input type=file>")');
    await choose(scratchFile(bytes));
    const settings = JSON.stringify({ partSize, threads });
    const result = await page.evaluate(
      `import('/test/platforms/web-entry.js').then(({ checks }) => checks.files(${settings}))`,
    );
    expect(result).toMatchObject({ ...EXPECTED, mode });
  });
});

test.each([0, 2])(
  'Chromium gets to the end of a file while garbage is collected, with %i threads',
  { timeout: 30_000 },
  async (threads) => {
    const browser = await launchChromium(['--js-flags=--expose-gc']);
    onTestFinished(() => browser.close());
    const server = await serve(root, ISOLATION_HEADERS);
    onTestFinished(() => server.close());
    const page = await browser.newPage();
    await page.goto(server.url);
    await page.setContent('<input type=file>');
    await page.setInputFiles('input', scratchFile(bytes));
    const collectOften = (thread) => thread.evaluate('setInterval(gc)');
    page.on('worker', collectOften);
    await collectOften(page);

    const digests = await page.evaluate(`import('/dist/web/index.js').then(async (library) => {
      const { blake3, configure, hashFile, toHex } = library;
      configure({ threads: ${threads} });
      const digests = [];
      while (digests.length < 10)
        digests.push(toHex(await hashFile(blake3, document.querySelector('input').files[0])));
      return digests;
    })`);
    expect(digests).toEqual(Array(10).fill(tree));
  },
);

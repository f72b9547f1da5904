// A file that the user chose, in each engine and each mode; and a client's keys in each engine.
import { createHash, createHmac } from 'node:crypto';
import { rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { blake3 } from '@noble/hashes/blake3.js';
import { kt128 } from '@noble/hashes/sha3-addons.js';
import * as library from 'hashlanes';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import {
  ISOLATION_HEADERS,
  launchChromium,
  launchChromiumByPuppeteer,
  launchFirefox,
  serve,
} from '../support/browsers.js';
import { hex, pattern } from '../support/bytes.js';
import { scratchFile, scratchFolder } from '../support/files.js';
import { root } from '../support/node.js';
import { launchWebKit } from '../support/webkit.js';
import { derivedKeyVectors } from './support.js';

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

  test('deriveKeys gives its vectors', async () => {
    const server = await serve(root, ISOLATION_HEADERS);
    onTestFinished(() => server.close());
    await page.goto(server.url);
    const settings = JSON.stringify({ vectors: derivedKeyVectors(), logins: false });
    const result = await page.evaluate(
      `import('/test/platforms/web-entry.js').then(({ checks }) => checks.vectors(${settings}))`,
    );
    expect(result).toMatchObject({ wrong: [], count: derivedKeyVectors().length });
  });
});

/** A page in which `h` is the library. */
async function openPage(browser, headers) {
  const server = await serve(root, headers);
  onTestFinished(() => server.close());
  const page = await browser.newPage();
  await page.goto(server.url);
  await page.evaluate("import('/dist/web/index.js').then((library) => void (window.h = library))");
  return page;
}

test('Firefox gives no digest of a file whose size has changed since it was picked', async () => {
  const browser = await launchFirefox();
  onTestFinished(() => browser.close());
  const page = await openPage(browser);
  for (const [before, after] of [
    [500_000, 0],
    [500_000, 499_999],
    [500_000, 500_001],
    [0, 5],
    [3e6, 0],
    [13e6, 12e6],
  ]) {
    const path = scratchFile(bytes.subarray(0, before));
    await page.evaluate('void (document.body.innerHTML = "<input type=file>")');
    await (await page.$('input')).uploadFile(path);
    expect(
      await page.evaluate('(window.file = document.querySelector("input").files[0]).size'),
    ).toBe(before);
    truncateSync(path, after);
    const codes = await page.evaluate(`Promise.all([
      h.hashFile(h.sha256, file),
      h.hashStream(h.sha256, file),
      Array.fromAsync(h.hashParts(h.sha256, file, { partSize: 2 ** 21 })),
    ].map((call) => call.catch(({ code }) => code)))`);
    expect(codes, `${before} to ${after}`).toEqual(Array(3).fill('FILE_CHANGED'));
  }
});

test('Chromium refuses an opaque response, and derives a key past the reach of Web Crypto', async () => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const [page, elsewhere] = [await openPage(browser), await serve(root)];
  onTestFinished(() => elsewhere.close());
  const opaque = `fetch('${elsewhere.url}', { mode: 'no-cors' })`;
  expect(
    await page.evaluate(
      `${opaque}.then((response) => h.hashStream(h.sha256, response)).catch(String)`,
    ),
  ).toContain('"opaque"');

  const outputLength = 2 ** 29 + 32;
  const derive = `h.pbkdf2(h.sha512, 'p', 's', { iterations: 1, outputLength: ${outputLength} })`;
  const lastBlock = createHmac('sha512', 'p').update('s').update(Buffer.from('00800001', 'hex'));
  expect(await page.evaluate(`${derive}.then((key) => h.toHex(key.subarray(-32)))`)).toBe(
    lastBlock.digest('hex').slice(0, 64),
  );
});

test('Chromium has memories for every algorithm on eight threads, and for ten such tabs', async () => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const first = await openPage(await browser.newContext(), ISOLATION_HEADERS);
  async function work(names) {
    const h = await import('/dist/web/index.js');
    h.configure({ threads: 8, idleTimeoutMs: Infinity });
    const message = new Uint8Array(2 ** 20 + 1);
    const file = new File([message], 'file');
    const wrong = [];
    for (const name of names) {
      const digests = await Promise.all(
        Array.from({ length: 10 }, () => h.hashFile(h[name], file)),
      );
      if (!digests.every((digest) => h.timingSafeEqual(digest, h[name](message)))) wrong.push(name);
    }
    return [wrong, await h.verifyPassword(await h.hashPassword('pw', { memoryKiB: 4096 }), 'pw')];
  }
  const run = (page, names) =>
    page.evaluate(
      `(${work.toString().replace('__vite_ssr_dynamic_import__', 'import')})(${JSON.stringify(names)})`,
    );
  const everyName = Object.keys(library).filter(
    (name) => library[name].blockLength && !/mac|tuple/.test(name),
  );
  expect(everyName.length).toBeGreaterThan(50);
  expect(await run(first, everyName)).toEqual([[], true]);
  for (let tab = 2; tab <= 10; tab++) {
    const [popup] = await Promise.all([
      first.waitForEvent('popup'),
      first.evaluate('void open("/")'),
    ]);
    await popup.waitForLoadState();
    expect(await run(popup, ['md5', 'sha256', 'blake3', 'crc32']), `tab ${tab}`).toEqual([
      [],
      true,
    ]);
  }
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

describe.each([
  ['Chromium', launchChromiumByPuppeteer],
  ['Firefox', launchFirefox],
])('many picked files in %s', (name, launch) => {
  let browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  /** A page in which `files` are these, and the folder that holds them. */
  async function pick(lengths, more = () => []) {
    const folder = scratchFolder();
    const paths = lengths.map((_, i) => join(folder, `${i}`));
    for (const [i, path] of paths.entries()) writeFileSync(path, bytes.subarray(i, i + lengths[i]));
    const page = await openPage(browser, ISOLATION_HEADERS);
    onTestFinished(() => page.close());
    await page.evaluate('void (document.body.innerHTML = "<input type=file multiple>")');
    await (await page.$('input')).uploadFile(...paths, ...more(folder));
    await page.evaluate('void (window.files = document.querySelector("input").files)');
    return { page, paths };
  }

  test('have their digests, from a FileList and with their progress', async () => {
    const lengths = [...Array.from({ length: 100 }, (_, i) => 1000 * i), 2 ** 20, 3e6];
    const { page } = await pick(lengths);
    const { digests, reports } = await page.evaluate(`(async () => {
      const reports = [];
      const onProgress = (fraction) => reports.push(fraction);
      const results = await Array.fromAsync(h.hashFiles([h.md5, h.sha256], files, { onProgress }));
      return { reports, digests: results.map(({ file, digests }) => [file.name, ...digests.map(h.toHex)]) };
    })()`);
    const expectedOf = (length, i) =>
      ['md5', 'sha256'].map((hash) => digestOf(hash, bytes.subarray(i, i + length)));
    expect(digests).toEqual(lengths.map((length, i) => [`${i}`, ...expectedOf(length, i)]));
    expect(reports).toEqual(reports.toSorted((a, b) => a - b));
    expect([reports[0] > 0, reports.at(-1)]).toEqual([true, 1]);
  });

  test('that were deleted, have changed or are folders give an error that names the cause', async () => {
    const { page, paths } = await pick([0, 1000, 3e6, 1000, ...Array(20).fill(10)], (folder) =>
      name === 'Firefox' ? [] : [folder],
    );
    await page.evaluate('[...files].map(({ size }) => size)');
    for (const path of paths.slice(0, 3)) rmSync(path);
    truncateSync(paths[3], 1001);
    const outcomes = await page.evaluate(`(async () => {
      const describe = ({ code, cause }) => cause ? code + ' with a cause' : code;
      const outcomes = [];
      for await (const { file, error } of h.hashFiles(h.sha256, files)) {
        const alone = [h.hashFile(h.sha256, file), h.hashStream(h.sha256, file),
          Array.fromAsync(h.hashParts(h.sha256, file, { partSize: 2 ** 21 }))];
        const errors = [error, ...await Promise.all(alone.map((call) => call.then(() => {}, (one) => one)))];
        outcomes.push([...new Set(errors.map((one) => one ? describe(one) : 'hashed'))].join());
      }
      return outcomes;
    })()`);
    const unreadable = 'FILE_UNREADABLE with a cause';
    expect(outcomes).toEqual([
      ...Array(3).fill(unreadable),
      name === 'Firefox' ? 'FILE_CHANGED' : unreadable,
      ...Array(20).fill('hashed'),
      ...(name === 'Firefox' ? [] : [unreadable]), // Its driver cannot pick a folder.
    ]);
  });

  test('are read 32 at a time however many calls there are, and one abort ends them all', async () => {
    const { page } = await pick(Array(500).fill(1000));
    const outcome = await page.evaluate(`(async () => {
      let opened = 0;
      // No read ever ends, so no file gives up its turn.
      Blob.prototype.stream = () => { opened++; return new ReadableStream({ type: 'bytes' }); };
      const controller = new AbortController();
      const calls = [...files].map((file, i) =>
        (i % 2 ? h.hashFile : h.hashStream)(h.blake3, file, { signal: controller.signal }).catch(String));
      do await new Promise((resolve) => setTimeout(resolve, 200)); while (opened < 32);
      controller.abort('enough');
      return [[...new Set(await Promise.all(calls))], opened];
    })()`);
    expect(outcome).toEqual([['enough'], 32]);
  });

  test('are not a FileSystemFileHandle, which is told so', async () => {
    const { page } = await pick([1]);
    const refusal = await page.evaluate(`navigator.storage.getDirectory()
      .then((folder) => folder.getFileHandle('a', { create: true }))
      .then((handle) => h.hashFile(h.sha256, handle)).catch(String)`);
    expect(refusal).toContain('pass await handle.getFile()');
  });
});

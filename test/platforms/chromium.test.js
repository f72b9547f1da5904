import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { kt128 } from '@noble/hashes/sha3-addons.js';
import native from 'argon2';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import answers from '../fixtures/argon2-answers.json';
import { findChromium, ISOLATION_HEADERS, launchChromium, serve } from '../support/browsers.js';
import { hex, pattern } from '../support/bytes.js';
import { answers as hashAnswers } from '../support/fixtures.js';
import { root } from '../support/node.js';
import { BUILDS, ENDLESS } from '../support/setups.js';
import { describeIf } from '../support/vectors.js';

const policy = (text) => ({ ...ISOLATION_HEADERS, 'Content-Security-Policy': text });
const NO_BLOB_WORKERS = policy("default-src 'self' 'wasm-unsafe-eval'");

describeIf(findChromium(), 'Chromium is not on PATH or named by CHROMIUM', 'in Chromium', () => {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  /** Opens a page, whose `call` runs an export of chromium-page.js. */
  async function open(headers) {
    const server = await serve(root, headers);
    const page = await browser.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error));
    onTestFinished(async () => {
      await Promise.all([page.close(), server.close()]);
      expect(errors).toEqual([]);
    });
    await page.goto(server.url);
    // As text, because Vitest would rewrite an import() in a function.
    const module = await page.evaluateHandle('import("/test/platforms/chromium-page.js")');
    const call = (name, argument) =>
      module.evaluate((exports, [name, argument]) => exports[name](argument), [name, argument]);
    await call('configure', { threads: 2 });
    return { page, call };
  }

  describe.each([
    { title: 'an isolated page', headers: ISOLATION_HEADERS, mode: 'threads', workers: 2 },
    {
      title: 'a plain page',
      headers: {},
      mode: 'worker',
      workers: 1,
      why: 'cross-origin isolated',
    },
    {
      title: 'a page that forbids blob workers',
      headers: NO_BLOB_WORKERS,
      mode: 'inline',
      workers: 0,
      why: 'worker-src blob:',
    },
  ])('$title', ({ headers, mode, workers, why }) => {
    test.each(BUILDS)(`gives the known answers in mode ${mode}: $build`, async ({ simd }) => {
      const { page, call } = await open(headers);
      await call('configure', { simd });
      const info = await call('runtimeInfo');
      expect(info).toMatchObject({ mode, simd });
      expect(info.reason).toEqual(why && expect.stringContaining(why));
      expect(await call('runVectors', answers)).toEqual(answers.map(({ output }) => output));
      await expect.poll(() => page.workers().length).toBe(workers);
    });

    test('hashes and verifies a password, with progress', async () => {
      const { call } = await open(headers);
      const { stored, fractions, right, wrong } = await call('logIn');
      expect([right, wrong, await native.verify(stored, 'pässword')]).toEqual([true, false, true]);
      expect(fractions.length).toBeGreaterThan(2);
      expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
      expect(fractions.at(-1)).toBe(1);
    });

    test('hashes a File from the disk', async () => {
      const folder = mkdtempSync(join(tmpdir(), 'hashlanes-file-'));
      onTestFinished(() => rmSync(folder, { recursive: true }));
      const bytes = pattern(21_000_000);
      writeFileSync(join(folder, 'file'), bytes);
      const { page, call } = await open(headers);
      await page.evaluate('document.body.innerHTML = "<input type=file>"');
      await page.setInputFiles('input', join(folder, 'file'));

      const { digest, reports } = await call('hashChosenFile', 'kt128');
      expect(digest).toBe(hex(kt128(bytes)));
      expect(reports.at(-1)).toEqual([1, bytes.length]);
      expect(reports[0][0]).toBeLessThan(1);
      expect(page.workers().length > 0).toBe(mode !== 'inline');
      expect((await call('hashChosenFile', 'sha256')).digest).toBe(
        createHash('sha256').update(bytes).digest('hex'),
      );
    });

    test('paints, runs timers and takes input during a job, which an abort really stops', async () => {
      const { page, call } = await open(headers);
      await call('hashUntilKeyPress', ENDLESS);
      await page.keyboard.press('Escape');
      expect(await page.evaluate('outcome')).toBe('key pressed');
      await expect
        .poll(() => call('runtimeInfo'), { timeout: 20_000 })
        .toMatchObject({ running: 0 });
      expect(await call('runVectors', [answers[0]])).toEqual([answers[0].output]);
    });
  });

  test.each(BUILDS)('every hash gives its known answers: $build', async ({ simd }) => {
    const { call } = await open({});
    await call('configure', { simd });
    const expected = Object.values(hashAnswers).flatMap(({ cases }) =>
      cases.map(({ output }) => output),
    );
    expect(await call('runHashVectors', hashAnswers)).toEqual(expected);
  });

  test('hashlanes/worker gives threads where blob workers are forbidden', async () => {
    const { call } = await open(NO_BLOB_WORKERS);
    await call('useWorkerFile');
    expect(await call('runVectors', answers)).toEqual(answers.map(({ output }) => output));
    expect(await call('runtimeInfo')).toMatchObject({ mode: 'threads' });
  });

  test('without the 64-bit kernel, a job of 4 GiB says what is missing', async () => {
    const { page, call } = await open({});
    await page.route(/memory64/, (route) => route.abort());
    expect(await call('failuresAt4GiB')).toEqual([
      expect.stringMatching(/^OUT_OF_MEMORY .*only an async call can load/),
      'undefined aborted',
      expect.stringMatching(/^OUT_OF_MEMORY .*did not load/),
    ]);
  });

  test('a policy that forbids WebAssembly gets an error that names the cure', async () => {
    const { call } = await open(policy("default-src 'self'"));
    expect(await call('failureOfHashing')).toEqual({
      code: 'WASM_UNAVAILABLE',
      message: expect.stringContaining("needs 'wasm-unsafe-eval'"),
    });
  });
});

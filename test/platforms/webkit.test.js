// WebKitGTK: Safari's engine, though not Safari.
import { createHash } from 'node:crypto';
import { truncateSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { ISOLATION_HEADERS, serve } from '../support/browsers.js';
import { scratchFile } from '../support/files.js';
import { root } from '../support/node.js';
import { launchWebKit } from '../support/webkit.js';
import {
  argon2Vectors,
  expectBuilds,
  hashVectors,
  keyVectors,
  WITH_SLOW_SHUFFLES,
} from './support.js';

/** Opens a page, whose `run` evaluates an expression with `checks` and `hashlanes` at hand. */
async function open(headers, options) {
  const [server, page] = await Promise.all([serve(root, headers), launchWebKit(options)]);
  onTestFinished(() => Promise.all([page.close(), server.close()]));
  await page.goto(server.url);
  const run = (expression) =>
    page.evaluate(
      `import('/test/platforms/web-entry.js').then(async ({ checks, hashlanes }) => ${expression})`,
    );
  return { page, run };
}

test.each([
  { mode: 'threads', simd: true, headers: ISOLATION_HEADERS },
  { mode: 'worker', simd: true, headers: {} },
  { mode: 'threads', simd: false, headers: ISOLATION_HEADERS, options: { JSC_useWasmSIMD: '0' } },
])(
  'gives the vectors in mode $mode, with SIMD: $simd',
  async ({ mode, simd, headers, options }) => {
    const { run } = await open(headers, options);
    const vectors = [...hashVectors(100_000), ...argon2Vectors(16_384), ...keyVectors(16_384)];
    const { builds, ...result } = await run(`checks.vectors(${JSON.stringify({ vectors })})`);
    expect(result).toMatchObject({ wrong: [], count: vectors.length, mode, simd });
    expect(result.reason ?? '').not.toContain('wrong answer');
    if (simd) expectBuilds(builds, ['simd', 'scalar'], WITH_SLOW_SHUFFLES);
    else expectBuilds(builds, ['scalar']);
  },
);

test.each([
  ['threads', ISOLATION_HEADERS],
  ['worker', {}],
])(
  "a job goes on while the page's thread is busy, and an abort stops it: %s",
  async (mode, headers) => {
    const { run } = await open(headers);
    const result = await run(`{
    const controller = new AbortController();
    const costs = { memoryKiB: 8192, passes: 2 ** 30, parallelism: 4 };
    let reports = 0;
    const options = { ...costs, signal: controller.signal, onProgress: () => reports++ };
    const outcome = hashlanes.argon2id('', 'saltsalt', options).catch((error) => error);
    const turn = () => new Promise((resolve) => setTimeout(resolve, 10));
    while (reports === 0) await turn();

    const before = reports;
    for (const end = performance.now() + 1500; performance.now() < end; );
    // The reports that were sent meanwhile are waiting. A job that stood still has sent one at most.
    await turn();
    await turn();
    const sentMeanwhile = reports - before;
    controller.abort('enough');
    const rejection = await outcome;
    while ((await hashlanes.runtimeInfo()).running > 0) await turn();
    return { sentMeanwhile, rejection, ...(await hashlanes.runtimeInfo()) };
  }`);
    expect(result).toMatchObject({ mode, rejection: 'enough', running: 0 });
    expect(result.sentMeanwhile).toBeGreaterThan(20);
  },
);

test.each(['hashStream', 'hashFile'])('a File of 1 GiB adds under 100 MiB: %s', async (call) => {
  const path = scratchFile();
  truncateSync(path, 2 ** 30);
  const expected = createHash('md5');
  for (let i = 0; i < 1024; i++) expected.update(Buffer.alloc(2 ** 20));

  const { page, run } = await open(ISOLATION_HEADERS);
  await run(`void (document.body.innerHTML = '<input type=file>')`);
  await page.setInputFiles('input', path);
  const before = page.residentMiB();
  let peak = before;
  const sampling = setInterval(() => {
    peak = Math.max(peak, page.residentMiB());
  }, 50);
  onTestFinished(() => clearInterval(sampling));
  const digest = await run(
    `hashlanes.toHex(await hashlanes.${call}(hashlanes.md5, document.querySelector('input').files[0]))`,
  );
  expect(digest).toBe(expected.digest('hex'));
  expect(before).toBeGreaterThan(20);
  console.log(`It added ${Math.round(peak - before)} MiB.`);
  expect(peak - before).toBeLessThan(100);
});

// What a server's memory does under load. Each test has a process to itself, with two threads.
import { appendFileSync, truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runtime } from '../../scripts/programs.js';
import { scratchFile } from '../support/files.js';
import { runModule } from '../support/node.js';

/** Runs the body of an async function, and gives what it returns. Sizes are in MiB. */
async function measure(body, program) {
  const source = `
    import { setTimeout as sleep } from 'node:timers/promises';
    const resident = () => process.memoryUsage.rss() / 2 ** 20;
    const peak = () => process.resourceUsage().maxRSS / 1024;
    h.configure({ threads: 2 });
    const start = resident();
    console.log(JSON.stringify(await (async () => { ${body} })()));`;
  return JSON.parse(await runModule(source, [], { timeout: 280_000, program }));
}

test.each([200, 2000])('%i logins at once stay under 200 MiB', async (count) => {
  const { accepted, peak } = await measure(`
    const stored = await h.hashPassword('even', h.presets.owasp);
    const logins = Array.from({ length: ${count} }, (_, i) => h.verifyPassword(stored, i % 2 ? 'odd' : 'even'));
    return { accepted: await Promise.all(logins), peak: peak() };`);
  expect(accepted).toEqual(Array.from({ length: count }, (_, i) => i % 2 === 0));
  expect(peak).toBeLessThan(200);
});

test('the budget, and not the number of threads, bounds the memory', async () => {
  const added = await measure(`
    h.configure({ threads: 4, memoryBudgetKiB: 2 ** 18 });
    const costs = { memoryKiB: 2 ** 17, passes: 1, parallelism: 1 };
    await Promise.all(Array.from({ length: 16 }, () => h.hashPassword('pw', costs)));
    return peak() - start;`);
  expect(added).toBeGreaterThan(256);
  expect(added).toBeLessThan(256 + 80);
});

test('jobs of mixed sizes on 8 threads keep to the budget, and 16 MiB for each worker', async () => {
  const added = await measure(`
    h.configure({ threads: 8, memoryBudgetKiB: 2 ** 18 });
    const sizes = [8, 200, 16, 64, 128, 4, 32, 250, 19, 100, 1, 64, 64];
    const job = (i) => h.hashPassword('pw', { memoryKiB: 1024 * sizes[i % 13], passes: 1, parallelism: 1 + (i % 4) });
    for (let i = 0; i < 39; ) await Promise.all(Array.from({ length: 1 + (i % 11) }, () => job(i++)));
    return peak() - start;`);
  console.log(`They added ${Math.round(added)} MiB.`);
  expect(added).toBeGreaterThan(250);
  expect(added).toBeLessThan(256 + 8 * 16);
});

test('32 endless streams add under 150 MiB together', async () => {
  const added = await measure(`
    const chunk = new Uint8Array(2 ** 20).fill(1);
    const controller = new AbortController();
    let chunks = 0;
    function* endless() { for (;; chunks++) yield chunks < 1500 ? chunk : controller.abort(); }
    await Promise.allSettled(Array.from({ length: 32 }, () => h.hashStream(h.kt128, endless(), { signal: controller.signal })));
    return peak() - start;`);
  console.log(`They added ${Math.round(added)} MiB.`);
  expect(added).toBeLessThan(150);
});

test.each([
  ['[h.blake3]', 64],
  ['[h.blake3, h.crc32]', 100],
])('a file past 4 GiB is hashed right by %s, and adds under %i MiB', async (hashes, limit) => {
  const path = scratchFile();
  truncateSync(path, 2 ** 32 + 2 ** 20);
  appendFileSync(path, 'the end');
  const { digests, added } = await measure(`
    const digests = await h.hashFile(${hashes}, ${JSON.stringify(path)});
    return { digests: digests.map(h.toHex), added: peak() - start };`);
  console.log(`It added ${Math.round(added)} MiB.`);
  // From hash-wasm 4.13.
  const known = ['8ab73e7e7ae247ca4620e1e38454b9d137a4f91406a18ed7f0a04a0ab95c5838', '311500bd'];
  expect(digests).toEqual(known.slice(0, hashes.split(',').length));
  expect(added).toBeLessThan(limit);
});

test('an early abort does not page in the lanes that were never begun', async () => {
  const added = await measure(`
    const onProgress = () => { throw 'enough'; };
    try {
      h.argon2idSync('', 'saltsalt', { memoryKiB: 2 ** 20, passes: 1, parallelism: 64, onProgress });
    } catch (error) { if (error !== 'enough') throw error; }
    return peak() - start;`);
  expect(added).toBeLessThan(100);
});

describe.each([
  ['shutdown()', 'await h.shutdown()'],
  ['idleTimeoutMs', 'h.configure({ idleTimeoutMs: 100 })'],
])('after %s', (_, release) => {
  test.each([1, 4])('the memory of 256 MiB jobs with %i lanes comes back', async (lanes) => {
    const { during, after } = await measure(`
      const hash = () => h.hashPassword('pw', { memoryKiB: 2 ** 18, passes: 1, parallelism: ${lanes} });
      await hash();
      await Promise.all([hash(), hash(), hash()]);
      await hash();
      const during = resident() - start;
      ${release};
      for (let i = 0; i < 100 && resident() - start >= 60; i++) await sleep(100);
      return { during, after: resident() - start };`);
    expect(during).toBeGreaterThan(512);
    expect(after).toBeLessThan(60);
  });
});

test('twenty thousand small mixed jobs show no growth', async () => {
  const samples = await measure(`
    const { signal: lasting } = new AbortController();
    function job(i) {
      const costs = { memoryKiB: i % 50 === 0 ? 4096 : 64 + (i % 7) * 64, passes: 1, parallelism: 1 + (i % 4) };
      const controller = new AbortController();
      const options = { ...costs, signal: i % 2 ? lasting : controller.signal, onProgress: i % 3 ? undefined : () => {} };
      const result = i % 5 ? [h.argon2id, h.argon2i, h.argon2d][i % 3]('pw', 'saltsalt', options) : h.hashPassword('pw', options);
      if (i % 22 === 0) controller.abort('gone');
      return result.catch((error) => { if (error !== 'gone') throw error; });
    }
    const samples = [];
    for (let i = 0; i < 40_000; ) {
      await Promise.all(Array.from({ length: 1 + (i % 9) }, () => job(i++)));
      if (i >= 2000 * (samples.length + 1)) samples.push(resident());
    }
    return samples;`);
  // The first twenty thousand let the heaps reach their working size.
  expect(Math.max(...samples.slice(15)) - Math.max(...samples.slice(5, 10))).toBeLessThan(20);
});

test('jobs in 64-bit and 32-bit memories, in turn, leave nothing behind', async () => {
  const added = await measure(
    `h.configure({ memoryBudgetKiB: 5 * 2 ** 20 });
    const onProgress = (fraction) => { if (fraction > 0.03) throw 'enough'; };
    for (let i = 0; i < 4; i++) {
      await h.argon2id('', 'saltsalt', { memoryKiB: 2 ** 22, passes: 1, parallelism: 2, onProgress })
        .catch((error) => { if (error !== 'enough') throw error; });
      await h.hashPassword('pw');
    }
    // The last abort has rejected, but its wipe may still be under way.
    for (let i = 0; i < 200 && resident() - start >= 300; i++) await sleep(100);
    return resident() - start;`,
    runtime('Node 24'),
  );
  expect(added).toBeLessThan(300);
});

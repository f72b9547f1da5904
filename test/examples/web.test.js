// With SCREENSHOTS naming a folder, this also leaves pictures there.
import { createDecipheriv, createHash } from 'node:crypto';
import { join } from 'node:path';
import native from 'argon2';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../support/browsers.js';
import { startListener } from '../support/examples.js';

const MARKUP = '<img src=x onerror="alert(1)">';

let browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

async function open(flags = [], options = {}) {
  const server = await startListener(process.execPath, [
    'examples/web/server.js',
    '--port=0',
    ...flags,
  ]);
  const page = await browser.newPage(options);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  onTestFinished(async () => {
    expect([errors, await page.locator('img').count()]).toEqual([[], 0]);
    await Promise.all([page.close(), server.stop()]);
  });
  await page.addInitScript('Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 })');
  await page.goto(server.url);
  await page.getByText('Mode:').waitFor();
  return page;
}

const until = (page, id, text) =>
  page.locator(id).getByText(text).first().waitFor({ timeout: 60_000 });
const stored = async (page) => JSON.parse(await page.evaluate('localStorage["hashlanes-note"]'));

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test.each([
  [[], /^Mode: threads · Threads: 2/],
  [['--no-isolation'], /^Mode: worker .* not cross-origin isolated/],
])('with %j, a note is locked and unlocked by keyboard alone', async (flags, mode) => {
  const page = await open(flags);
  expect(await page.textContent('#runtime')).toMatch(mode);
  await press(page, 'Tab');
  await page.keyboard.type(MARKUP);
  await press(page, 'Tab', 'ArrowUp', 'Tab', 'Tab');
  await page.keyboard.insertText('pe\u0301');
  await press(page, 'Enter');
  await until(page, '#note', 'Locked in');
  expect(await page.inputValue('[name=text]')).toBe('');

  // Another implementation opens it, from nothing but what is stored.
  const { costs, ...rest } = await stored(page);
  const [salt, iv, sealed] = [rest.salt, rest.iv, rest.sealed].map((text) =>
    Buffer.from(text, 'hex'),
  );
  expect(costs).toEqual({ memoryKiB: 19_456, passes: 2, parallelism: 1 });
  const key = await native.hash('pé', {
    salt,
    memoryCost: 19_456,
    timeCost: 2,
    parallelism: 1,
    raw: true,
  });
  const cipher = createDecipheriv('aes-256-gcm', key, iv).setAuthTag(sealed.subarray(-16));
  expect(`${cipher.update(sealed.subarray(0, -16))}${cipher.final()}`).toBe(MARKUP);

  await page.reload();
  await page.getByText('Mode:').waitFor();
  await press(page, 'Tab', 'p', 'Enter');
  await until(page, '#note', 'Wrong password');
  await page.keyboard.insertText('é');
  await press(page, 'Enter');
  await until(page, '#note', 'Unlocked in');
  expect(await page.inputValue('[name=text]')).toBe(MARKUP);
});

test('focus warms up, progress shows, and Cancel keeps the note', async () => {
  const page = await open();
  await page.fill('[name=text]', 'kept');
  await page.selectOption('[name=costs]', 'rfc9106HighMemory');
  await expect.poll(() => page.workers().length, { timeout: 20_000 }).toBe(1);
  await page.fill('[name=password]', 'pw');
  await expect.poll(() => page.workers().length, { timeout: 20_000 }).toBe(2);

  await press(page, 'Enter', 'Tab', 'Tab');
  await page.waitForFunction('document.querySelector("#note progress").value > 0');
  await press(page, 'Enter');
  await until(page, '#note', 'Cancelled.');
  expect(await page.evaluate('[localStorage.length, document.activeElement.name]')).toEqual([
    0,
    'password',
  ]);
  expect(await page.inputValue('[name=text]')).toBe('kept');
});

test('calibrated costs are stored with the note, and damaged ones are refused', async () => {
  const page = await open();
  await page.click('[name=calibrate]');
  await until(page, '#note [role=status]', 'This device:');
  const [, mebibytes, passes] = /(\d+) MiB, (\d+) passes/.exec(
    await page.textContent('#note [role=status]'),
  );
  await page.fill('[name=password]', 'pw');
  await press(page, 'Enter');
  await until(page, '#note', 'Locked in');
  const note = await stored(page);
  expect(note.costs).toEqual({
    memoryKiB: 1024 * mebibytes,
    passes: Number(passes),
    parallelism: 4,
  });

  const planted = JSON.stringify({ ...note, costs: { ...note.costs, passes: 2 ** 30 } });
  await page.evaluate((json) => localStorage.setItem('hashlanes-note', json), planted);
  await page.reload();
  await page.fill('[name=password]', 'pw');
  await press(page, 'Enter');
  await until(page, '#note', 'damaged');
  page.once('dialog', (dialog) => dialog.accept());
  await page.click('[name=discard]');
  await until(page, '#note', 'Discarded.');
  expect(await page.evaluate('localStorage.length')).toBe(0);
});

test("another tab's note is not overwritten unasked", async () => {
  const page = await open();
  await page.evaluate('localStorage["hashlanes-note"] = "42"');
  await page.fill('[name=text]', 'kept');
  await page.fill('[name=password]', 'pw');
  await press(page, 'Enter'); // Playwright answers the question with no.
  await until(page, '#note', 'left as it is');
  expect([await stored(page), await page.inputValue('[name=text]')]).toEqual([42, 'kept']);
});

async function drop(page, name, length) {
  const dataTransfer = await page.evaluateHandle(
    ([name, length]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(length)], name));
      return transfer;
    },
    [name, length],
  );
  await page.dispatchEvent('h1', 'drop', { dataTransfer });
}

test('a dropped file is hashed, and compared with a pasted digest', async () => {
  const page = await open();
  const digest = createHash('sha256').update(Buffer.alloc(20_000_000)).digest('hex');
  await drop(page, MARKUP, 20_000_000);
  await page.selectOption('[name=algorithm]', 'SHA-256');
  await until(page, '#file', digest);
  expect(await page.textContent('#file [role=status]')).toContain(`${MARKUP}: 20,000,000 bytes at`);

  for (const [pasted, verdict] of [
    [` ${digest.toUpperCase()} `, 'They match.'],
    [`${digest} *face.bad`, 'They match.'],
    [`${'0'.repeat(64)}  one ${digest}  two`, 'They match.'],
    [`SHA256: ${digest.replace(/.{8}/g, '$& ')}`, 'They match.'],
    [`sha256:${digest}`, 'They match.'],
    [digest.replace(/..(?!$)/g, '$&:'), 'They match.'],
    ['0'.repeat(64), 'They differ.'],
    [`${digest}00`, 'That has 66 digits'],
    [MARKUP, 'not a digest'],
  ]) {
    await page.fill('[name=expected]', pasted);
    expect(await page.textContent('[name=verdict]'), pasted).toContain(verdict);
  }
});

test.each([
  ['phone', { viewport: { width: 320, height: 640 }, colorScheme: 'dark' }],
  ['desktop', { viewport: { width: 1200, height: 800 } }],
])('the benchmark draws its charts, and all fits a %s', async (name, options) => {
  const page = await open([], options);
  await drop(page, `${'a_long_name_'.repeat(8)}.iso`, 5_000_000);
  await page.fill('[name=password]', 'pw');
  await press(page, 'Enter');
  await page.click('summary');
  await page.click('[name=run]');
  await until(page, '#benchmark', 'Done.');
  const widths = await page
    .locator('.bar')
    .evaluateAll((bars) => bars.map((bar) => bar.offsetWidth));
  expect(widths.filter((width) => width > 0)).toHaveLength(11);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(options.viewport.width);
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
});

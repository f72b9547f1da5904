import { createHash } from 'node:crypto';
import { truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { blake3 } from '@noble/hashes/blake3.js';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/files.js';
import { MARKUP } from '../../support/web-page.js';

const digest = (algorithm, content, encoding = 'hex') =>
  createHash(algorithm).update(content).digest(encoding);

const usualDigests = (content) => ({
  'SHA-256': digest('sha256', content),
  BLAKE3: Buffer.from(blake3(Buffer.from(content))).toString('hex'),
});

export function testFiles(page) {
  const status = (text) => page.status('#file', text);
  const verdict = (text) => page.until('[name=verdict]', text);
  const tone = () => page.tab.evaluate('document.querySelector("[name=verdict]").dataset.tone');
  const names = () => page.getAll('.files h3');
  const toggle = (algorithm) => page.click(`[value="${algorithm}"]`);

  test('that are dropped together each get their digests and size, and all one rate', async () => {
    await page.open();
    await page.drop({ [MARKUP]: 3_000_000, one: 1, none: 0 });
    await status('Hashed 3 files.');
    const row = (name, length, facts) => ({
      name,
      facts,
      verdict: '',
      digests: usualDigests(Buffer.alloc(length)),
    });
    expect(await page.rows()).toEqual([
      row(MARKUP, 3_000_000, '3,000,000 bytes'),
      row('one', 1, '1 byte'),
      row('none', 0, '0 bytes'),
    ]);
    expect(await page.get('.rate')).toMatch(
      /^3,000,001 bytes at [\d.,]*[1-9][\d.,]* MB\/s · 2 digests in one pass$/,
    );

    await page.drop({ later: 2 });
    await status('Hashed 4 files.');
    await page.click('[name=clear]');
    expect([await page.rows(), await page.focused()]).toEqual([[], 'file']);
  });

  test('show digests only of the algorithms that are ticked, by keyboard', async () => {
    await page.open();
    await page.pick(scratchFolder(), { abc: 'abc' });
    await status('Hashed 1 file.');
    await page.press('Tab', ' ', 'Tab', ' ');
    await status('Tick an algorithm.');
    expect((await page.rows())[0].digests).toEqual({});
    await page.press('Tab', 'Tab', 'Tab', ' ', 'Tab', ' ');
    await page.until('.files dl', 'CRC-32');
    expect((await page.rows())[0].digests).toEqual({
      MD5: digest('md5', 'abc'),
      'CRC-32': '352441c2',
    });
  });

  test('that change on disk keep their row when one of their name is chosen', async () => {
    const folder = scratchFolder();
    await page.open();
    await page.pick(folder, { report: 'first' });
    await status('Hashed 1 file.');
    writeFileSync(join(folder, 'report'), 'changed');
    await page.pick(scratchFolder(), { report: 'other' });
    await page.until('li:last-child dl', digest('sha256', 'other'));
    expect(await page.rows()).toMatchObject([
      { name: 'report', digests: usualDigests('first') },
      { name: 'report (2)', digests: usualDigests('other') },
    ]);

    await toggle('CRC-32');
    await status('1 file could not be hashed.');
    await page.pick(folder, { report: undefined });
    await page.until('li:last-child dl', digest('sha256', 'changed'));
    expect(await names()).toEqual(['report', 'report (2)', 'report (3)']);
  });

  test('that change on disk lose their digests and verdict when they are read again', async () => {
    const folder = scratchFolder();
    await page.open();
    await page.fill('expected', digest('sha256', 'first'));
    await page.pick(folder, { report: 'first' });
    await verdict('is that of report.');
    writeFileSync(join(folder, 'report'), 'later');
    utimesSync(join(folder, 'report'), 1, 1);
    await toggle('CRC-32');
    await status('1 file could not be hashed.');
    expect(await page.rows()).toEqual([
      {
        name: 'report',
        facts: expect.stringContaining('Choose it again'),
        verdict: '',
        digests: {},
      },
    ]);
    await verdict(/^Not compared: 1 file.$/);
  });

  test('are removed one at a time by a double click', async () => {
    await page.open();
    await page.drop({ a: 1, b: 2, c: 3, d: 4 });
    await status('Hashed 4 files.');
    await page.tab.click('li:first-child [name=remove]', { count: 2 });
    expect(await names()).toEqual(['b', 'c', 'd']);
  });

  test('can be tried again after Cancel, and removed while they are read', async () => {
    const folder = scratchFolder();
    const facts = async () => (await page.rows()).map(({ facts }) => facts);
    writeFileSync(join(folder, 'large'), '');
    truncateSync(join(folder, 'large'), 2 ** 35); // It takes no room, and outlasts the test.
    await page.open();
    await page.pick(folder, { large: undefined });
    await page.until('.rate', /bytes at .* MB\/s/);
    await page.pick(folder, { small: 'abc' });
    expect([await page.isOnScreen('#file progress'), await page.isOnScreen('.facts')]).toEqual([
      true,
      true,
    ]);
    await page.click('#file [name=cancel]');
    await status('Cancelled.');
    expect(await facts()).toEqual(['34,359,738,368 bytes · Cancelled', '3 bytes · Cancelled']);

    await page.click('li:last-child [name=retry]');
    await page.until('li:last-child dl', digest('sha256', 'abc'));
    await page.click('li:first-child [name=retry]');
    await page.until('.rate', 'MB/s');
    await page.click('li:first-child [name=remove]');
    await status('Hashed 1 file.');
    expect(await page.rows()).toMatchObject([{ name: 'small', digests: usualDigests('abc') }]);
  });

  test('do not wait for a larger one, nor for its end when an algorithm is ticked', async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'large'), '');
    truncateSync(join(folder, 'large'), 2 ** 38);
    await page.open();
    await page.pick(folder, { large: undefined, small: 'abc' });
    await page.until('li:last-child dl', digest('sha256', 'abc'));
    await toggle('MD5');
    await page.until('li:last-child dl', digest('md5', 'abc'));
    await page.click('[name=clear]');
    await status(/^$/);
    expect(await page.get('.rate')).toBe('');
  });

  test('are compared with a pasted digest, whose algorithm is found', async () => {
    await page.open();
    await page.pick(scratchFolder(), { 'abc.txt': 'abc' });
    for (const [pasted, text] of [
      [
        ` ${usualDigests('abc').BLAKE3.toUpperCase()}\r\n`,
        'The BLAKE3 6437b3ac… is that of abc.txt.',
      ],
      [`${digest('sha3-256', 'abc')} *abc.txt\n`, 'The SHA3-256 3a985da7… is that of abc.txt.'],
      [`sha384-${digest('sha384', 'abc', 'base64')}`, 'The SHA-384 cb00753f… is that of abc.txt.'],
      [digest('md5', 'abc', 'base64'), /^The MD5 .* rules out damage, but not forgery/],
      [digest('sha1', 'abd'), /^No match for \w+… by SHA-1.$/],
      [`${digest('sha256', 'abc')}  ${MARKUP}`, 'The SHA-256 ba7816bf… is that of abc.txt.'],
      [digest('sha256', 'abc').slice(1), 'has 63 digits'],
      [MARKUP, 'There is no digest in that'],
      ['', /^$/],
    ]) {
      await page.fill('expected', pasted);
      await verdict(text);
    }
  });

  test('are not checked against a list', async () => {
    const [d, e] = ['d', 'e'].map((content) => digest('sha256', content));
    await page.open();
    await page.pick(scratchFolder(), { 'conf.json': 'd' });
    await page.pick(scratchFolder(), { 'conf.json': 'd' });
    await status('Hashed 2 files.');
    for (const list of [
      `${d}  d/conf.json\n${e}  e/conf.json\n`,
      `SHA256 hash of a:\r\n${e}\r\nSHA256 hash of b:\r\n${d}\r\n`,
    ]) {
      await page.fill('expected', list);
      expect(await page.get('[name=verdict]')).toMatch(
        /2 different digests, so nothing was compared/,
      );
      expect([await tone(), await page.getAll('.verdict')]).toEqual(['bad', ['', '']]);
    }
  });

  test('that have the digest are named above a list of 500', async () => {
    const long = `${'a_long_name_'.repeat(8)}.iso`;
    const hex = digest('sha512', Buffer.alloc(400));
    const files = Object.fromEntries(Array.from({ length: 498 }, (_, i) => [`file${i}`, i]));
    await page.open();
    await page.fill('expected', `${hex}  file7`);
    await page.drop({ ...files, [MARKUP]: 400, [long]: 400 });
    await status('Hashed 500 files.');
    const named = `SHA-512 ${hex.slice(0, 8)}…`;
    expect(await page.get('[name=verdict]')).toBe(
      `The ${named} is that of file400, ${MARKUP} and ${long}. It is not that of 497 other files.`,
    );
    expect(await page.isOnScreen('[name=verdict]')).toBe(true);
    expect((await page.rows()).filter(({ verdict }) => verdict)).toMatchObject(
      ['file400', MARKUP, long].map((name) => ({
        name,
        verdict: `Has the ${named}`,
        digests: { 'SHA-512': hex },
      })),
    );
    expect([await tone(), await page.isTooWide()]).toEqual(['', false]);
  });

  test('of one name from two folders are both kept', async () => {
    await page.open();
    await page.pick(scratchFolder(), { 'data.txt': 'one' });
    await status('Hashed 1 file.');
    await page.pick(scratchFolder(), { 'data.txt': 'two' });
    await status('Hashed 2 files.');
    expect(await page.rows()).toMatchObject([
      { name: 'data.txt', digests: usualDigests('one') },
      { name: 'data.txt (2)', digests: usualDigests('two') },
    ]);
  });

  test("keep the focus and a paste's error on a phone's screen", async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'large'), '');
    truncateSync(join(folder, 'large'), 2 ** 35);
    await page.open();
    await page.drop(Object.fromEntries(Array.from({ length: 12 }, (_, i) => [i, i])));
    await page.pick(folder, { large: undefined });
    await page.until('.rate', 'MB/s');
    await page.click('#file [name=cancel]');
    await status('Cancelled.');
    for (const button of ['retry', 'remove', 'remove']) {
      await page.click(`li:last-child [name=${button}]`);
      expect(await page.isOnScreen('li:last-child h3:focus'), button).toBe(true);
    }

    await page.tab.evaluate(() => {
      const field = document.querySelector('[name=expected]');
      field.focus();
      field.scrollIntoView({ block: 'end' });
    });
    await page.fill('expected', 'some words');
    await verdict('There is no digest in that');
    expect(await page.isOnScreen('[name=verdict]')).toBe(true);
  });
}

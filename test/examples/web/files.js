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
  const toggle = (algorithm) => page.click(`[value="${algorithm}"]`);

  test('that are dropped together each get their digests, size and rate', async () => {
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
      row(
        MARKUP,
        3_000_000,
        expect.stringMatching(
          /^3,000,000 bytes at [\d.,]*[1-9][\d.,]* MB\/s · 2 digests in one pass$/,
        ),
      ),
      row('one', 1, '1 byte · 2 digests in one pass'),
      row('none', 0, '0 bytes · 2 digests in one pass'),
    ]);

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

  test('that change on disk lose their old digests and verdict', async () => {
    const folder = scratchFolder();
    await page.open();
    await page.pick(folder, { report: 'first' });
    await page.fill('expected', digest('sha256', 'first'));
    await verdict('Matches by SHA-256.');
    await page.pick(folder, { report: 'second' });
    await verdict(/^No match/);
    expect(await page.rows()).toMatchObject([
      { verdict: expect.stringMatching(/^No match/), digests: usualDigests('second') },
    ]);

    // Another algorithm must not give a digest of other content beside those.
    writeFileSync(join(folder, 'report'), 'thirds');
    utimesSync(join(folder, 'report'), 1, 1);
    await toggle('CRC-32');
    await status('1 file could not be hashed.');
    expect(await page.rows()).toEqual([
      {
        name: 'report (2)',
        facts: expect.stringContaining('Choose it again'),
        verdict: '',
        digests: {},
      },
    ]);
    await verdict('Not compared yet.');
  });

  test('can be tried again after Cancel, and removed while they are read', async () => {
    const folder = scratchFolder();
    const facts = async () => (await page.rows()).map(({ facts }) => facts);
    writeFileSync(join(folder, 'large'), '');
    truncateSync(join(folder, 'large'), 2 ** 35); // It takes no room, and outlasts the test.
    await page.open();
    await page.pick(folder, { large: undefined, small: 'abc' });
    await page.until('.facts', /of 34,359,738,368 bytes at .* MB\/s/);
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
    await page.until('li:first-child .facts', 'MB/s');
    await page.click('li:first-child [name=remove]');
    await status('Hashed 1 file.');
    expect(await page.rows()).toMatchObject([{ name: 'small', digests: usualDigests('abc') }]);
  });

  test('are compared with a pasted digest, whose algorithm is found', async () => {
    await page.open();
    await page.pick(scratchFolder(), { 'abc.txt': 'abc' });
    for (const [pasted, text] of [
      [` ${usualDigests('abc').BLAKE3.toUpperCase()}\r\n`, 'Matches by BLAKE3.'],
      [`${digest('sha3-256', 'abc')} *abc.txt\n`, 'Matches by SHA3-256.'],
      [`sha384-${digest('sha384', 'abc', 'base64')}`, 'Matches by SHA-384.'],
      [digest('md5', 'abc', 'base64'), 'Matches by MD5. That rules out damage, but not forgery.'],
      [digest('sha1', 'abd'), 'No match by SHA-1.'],
      [`${digest('sha256', 'abc')}  ${MARKUP}`, `The pasted line names ${MARKUP}.`],
      [digest('sha256', 'abc').slice(1), 'has 63 digits'],
      [MARKUP, 'There is no digest in that'],
      ['', /^$/],
    ]) {
      await page.fill('expected', pasted);
      await verdict(text);
    }
  });

  test('are each compared with their own line of a list', async () => {
    const long = `${'a_long_name_'.repeat(8)}.iso`;
    await page.open();
    await page.fill('expected', `${digest('sha512', 'a')}  ./out/a\n${digest('sha512', 'a')}  b\n`);
    await page.pick(scratchFolder(), { a: 'a', b: 'b', [long]: 'a' });
    await verdict(`1 of 3 files matches. No match: b. Not listed: ${long}.`);
    const rows = await page.rows();
    expect(rows.map(({ verdict }) => verdict)).toEqual([
      'No match by SHA-512, BLAKE2b or 2 others.',
      'Matches by SHA-512.',
      'No pasted line names this file.',
    ]);
    expect(rows[1].digests).toEqual({ ...usualDigests('a'), 'SHA-512': digest('sha512', 'a') });
    expect(rows[0].digests['SHA-512']).toBe(digest('sha512', 'b'));
    expect(await page.isTooWide()).toBe(false);
  });

  test('show the one mismatch among 500 at the top and in red, and the lines without a file', async () => {
    const names = Array.from({ length: 500 }, (_, i) => `file${i}`);
    const lineOf = (name, i) => `${digest('sha256', Buffer.alloc(i === 400 ? 999 : i))}  ${name}`;
    await page.open();
    await page.fill('expected', [...names, 'absent'].map(lineOf).join('\n'));
    await page.drop(Object.fromEntries(names.map((name, i) => [name, i])));
    await status('Hashed 500 files.');
    expect(await page.get('[name=verdict]')).toBe(
      '499 of 500 files match. No match: file400. Listed but not chosen: absent.',
    );
    expect(await page.getAll('[name=verdict][data-tone=bad]')).toHaveLength(1);
    expect(await page.get('.files h3')).toBe('file400');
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
    await page.until('li:last-child .facts', 'MB/s');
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

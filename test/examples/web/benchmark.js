import { expect, test } from 'vitest';
import { lock } from '../../../examples/web/public/locked-note.js';
import { PHONE } from '../../support/web-page.js';

export function testBenchmark(page, browserName) {
  const status = (text) => page.status('#benchmark', text);

  const standing = (text) => page.until('.standing', text);

  /** The rows of the chart of keys, as `{ label: 'passes, lanes and threads' }`. */
  async function keyRows() {
    const [headings, notes] = [await page.getAll('.keys th'), await page.getAll('.keys small')];
    return Object.fromEntries(notes.map((note, i) => [headings[i].replace(note, ''), note]));
  }

  test('covers every choice of costs, advises one, and hands it to the note', async () => {
    const note = await lock('text', 'pw', { memoryKiB: 20_480, passes: 2, parallelism: 3 });
    await page.open({ note, query: '?slow' });
    await page.click('[name=run]');
    await status('Done.');
    const rows = await keyRows();
    expect(rows).toMatchObject({
      '19 MiB (OWASP)': '2 passes, 1 lane on 1 thread',
      '64 MiB (RFC 9106)': '3 passes, 4 lanes on 2 threads',
      '20 MiB (measured)': '2 passes, 3 lanes on 2 threads',
      '2 GiB (RFC 9106)': '1 pass, 4 lanes on 2 threads, estimated',
    });
    expect(Object.keys(rows)).toContainEqual(expect.stringContaining('(calibrated)'));
    const best = (await page.get('.advice h3')).replace('Best here: ', '');
    expect(await page.get('.best th')).toBe(best + rows[best]);
    expect(await page.get('.advice p')).toMatch(/within a second.* is stronger/);
    expect(await page.isOnScreen('.advice')).toBe(true);
    expect(await page.getAll('.hashes th')).toEqual(expect.arrayContaining(['BLAKE3', 'SHA-256']));
    expect(await page.getAll('.bar', 'offsetWidth')).not.toContain(0);
    for (const width of [320, 1280, PHONE.width]) {
      await page.tab.setViewport({ ...PHONE, width });
      expect(await page.isTooWide(), `${width} wide`).toBe(false);
      await page.photograph(`${browserName}-${width}`);
    }

    // On a slow machine the advice may be the note's own costs, so the note gets others first.
    await page.inOtherTab(
      (json) => localStorage.setItem('hashlanes-note', json),
      await lock('text', 'pw', { memoryKiB: 21_504, passes: 2, parallelism: 3 }),
    );
    await page.status('#note', 'Another tab');

    // A locked note goes on showing the costs that it has.
    await page.click('[name=use]');
    await standing('keeps its costs until you unlock it and lock it again');
    expect(await page.get('[name=costs] :checked')).toBe('21 MiB (this note)');
    await page.submit('pw');
    await page.status('#note', 'Unlocked in');
    expect(await page.get('[name=costs] :checked')).toBe(best);

    await page.tab.select('[name=costs]', 'rfc9106HighMemory');
    await page.click('[name=use]');
    await standing(`keeps its costs until you lock it again. Then it gets ${best}`);
    expect([
      await page.get('[name=costs] :checked'),
      await page.get('.new-costs', 'hidden'),
    ]).toEqual([best, false]);
    await page.reload();
    expect(page.questions).toEqual(['beforeunload']);
  });

  test('says whether the note has the advised costs, after each change to the note', async () => {
    const card = () => page.get('#benchmark', 'innerText');
    const HAS = 'The note has these costs';
    async function lockAsAdvised() {
      await page.click('[name=use]');
      await page.fill('text', 'text');
      await page.submit('pw', 'pw');
      await page.status('#note', 'Locked in');
      await page.click('[name=use]');
      await expect.poll(card).toContain(HAS);
    }

    await page.open({ query: '?slow' });
    page.agrees = true;
    await page.click('[name=run]');
    await status('Done.');
    await lockAsAdvised();
    await page.click('[name=discard]');
    await page.status('#note', 'Discarded.');
    expect(await card()).not.toContain(HAS);

    await lockAsAdvised();
    await page.submit('pw');
    await page.status('#note', 'Unlocked in');
    const isOwaspBest = (await page.get('.advice h3')).includes('OWASP');
    await page.tab.select('[name=costs]', isOwaspBest ? 'rfc9106LowMemory' : 'owasp');
    expect(await card()).toContain(HAS);
    await page.submit('pw');
    await page.status('#note', 'Locked in');
    expect(await card()).toContain('The note does not have these costs.');
  });

  test('counts one thread without isolation, and stops for Cancel or for other work', async () => {
    await page.open({ isIsolated: false });
    await page.click('[name=run]');
    await page.until('.keys', '64 MiB');
    await page.press('Tab', 'Enter');
    await status('Cancelled.');
    expect((await keyRows())['64 MiB (RFC 9106)']).toBe('3 passes, 4 lanes on 1 thread');
    expect(await page.focused()).toBe('run');

    await page.press('Enter');
    await page.drop({ one: 1 });
    await status('Stopped, because other work began.');
    expect(await page.get('.advice', 'hidden')).toBe(true);
  });
}

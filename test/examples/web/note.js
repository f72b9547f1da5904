import { createDecipheriv, hkdfSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import native from 'argon2';
import { presets } from 'hashlanes';
import { expect, onTestFinished, test } from 'vitest';
import { lock } from '../../../examples/web/public/locked-note.js';
import { MARKUP, PHONE } from '../../support/web-page.js';

const notesOf = (version) =>
  JSON.parse(
    readFileSync(new URL(`../../fixtures/web-notes-v${version}.json`, import.meta.url), 'utf8'),
  ).notes;

/** Notes that the page has stored, by their choice of costs. */
const [RELEASED, VERSION_2] = [1, 2].map(notesOf);

function costsIn(json) {
  const [, memoryKiB, passes, parallelism] = /m=(\d+),t=(\d+),p=(\d+)/.exec(json).map(Number);
  return { memoryKiB, passes, parallelism };
}

/** Opens a note with other implementations, from nothing but what is stored. */
async function decrypt(json, password) {
  const note = JSON.parse(json);
  const [iv, sealed] = [note.iv, note.sealed].map((hex) => Buffer.from(hex, 'hex'));
  const salt = Buffer.from(note.parameters.split('$').at(-1), 'base64');
  const { memoryKiB: memoryCost, passes: timeCost, parallelism } = costsIn(json);
  const master = await native.hash(password, {
    salt,
    memoryCost,
    timeCost,
    parallelism,
    raw: true,
  });
  const key = Buffer.from(hkdfSync('sha256', master, '', 'note', 32));
  const cipher = createDecipheriv('aes-256-gcm', key, iv).setAuthTag(sealed.subarray(-16));
  return `${cipher.update(sealed.subarray(0, -16))}${cipher.final()}`;
}

export function testNote(page) {
  const status = (text) => page.status('#note', text);
  const text = () => page.get('[name=text]', 'value');
  const costsShown = () => page.get('[name=costs] :checked');
  const storedCosts = async () => costsIn(await page.stored());

  async function unlock({ stored, password }) {
    await page.open({ note: stored });
    await page.submit(password);
    await status('Unlocked in');
  }

  async function lockCheaply(note) {
    await page.tab.select('[name=costs]', 'owasp');
    await page.fill('text', note);
    await page.submit('pw', 'pw');
  }

  test.each([
    [true, /^Mode: threads · Threads: 2/],
    [false, /^Mode: worker .* not cross-origin isolated/],
  ])('is locked and unlocked by keyboard alone (isolated: %s)', async (isIsolated, mode) => {
    await page.open({ isIsolated });
    expect(await page.get('#runtime')).toMatch(mode);
    await page.press('Tab');
    await page.type(MARKUP);
    await page.press('Tab', 'ArrowUp', 'Tab', 'Tab');
    await page.type('pe\u0301');
    await page.press('Tab');
    await page.type('pé');
    await page.press('Enter');
    await status('Locked in');
    expect([await text(), await page.focused()]).toEqual(['', 'password']);
    expect(await storedCosts()).toEqual({ memoryKiB: 19_456, passes: 2, parallelism: 1 });
    expect(await decrypt(await page.stored(), 'pé')).toBe(MARKUP);

    await page.press('p', 'Enter');
    await status('Wrong password');
    expect(await page.isOnScreen('#note [role=status]')).toBe(true);
    await page.type('pé'); // It replaces the wrong one, which is selected.
    await page.press('Enter');
    await status('Unlocked in');
    expect(await text()).toBe(MARKUP);
  });

  test.each([
    ['owasp', '19 MiB (OWASP)'],
    ['calibrated', '183 MiB (this note)'],
  ])('from the released page unlocks, and locks again at its costs: %s', async (name, label) => {
    const released = RELEASED[name];
    await unlock(released);
    expect([await text(), await costsShown()]).toEqual([released.text, label]);
    await page.submit(released.password);
    await status('Locked in');
    expect(await storedCosts()).toEqual(JSON.parse(released.stored).costs);
    await page.reload();
    expect(page.questions).toEqual([]);
  });

  test('shows its costs of 2 GiB, with progress and Cancel on the screen of a phone', async () => {
    await page.open({ note: RELEASED.rfc9106HighMemory.stored });
    expect(await costsShown()).toBe('2 GiB (RFC 9106)');
    await page.submit('pw');
    await expect
      .poll(() => page.get('#note progress', 'value'), { timeout: 60_000 })
      .toBeGreaterThan(0);
    expect(await page.isOnScreen('#note progress')).toBe(true);
    await page.press('Tab', 'Enter');
    await status('Cancelled.');
    expect([await page.stored(), await page.focused()]).toEqual([
      RELEASED.rfc9106HighMemory.stored,
      'password',
    ]);
  });

  test('scrolls to its message on a phone whose keyboard is up', async () => {
    await page.tab.setViewport({ ...PHONE, height: 420 });
    await page.open({ note: RELEASED.owasp.stored });
    await page.submit('wrong');
    await status('Wrong password');
    const isShown = await page.isOnScreen('#note [role=status]');
    await page.tab.setViewport(PHONE);
    expect(isShown).toBe(true);
  });

  test('is weakened only after a question', async () => {
    const { stored, password, text: note } = RELEASED.rfc9106LowMemory;
    await unlock({ stored, password });
    expect(await text()).toBe(note);
    await page.tab.select('[name=costs]', 'owasp');
    await page.submit(password);
    await status('left as it is');
    expect(page.questions).toEqual([
      expect.stringMatching(/64 MiB, 3 passes.*19 MiB.*cheaper to guess/),
    ]);
    expect(await page.stored()).toBe(stored);

    page.agrees = true;
    await page.press('Enter');
    await status('Locked in');
    expect((await storedCosts()).memoryKiB).toBe(19_456);
  });

  test('of version 2 unlocks, and one with lowered costs does not', async () => {
    await unlock(VERSION_2.owasp);
    expect(await text()).toBe(VERSION_2.owasp.text);
    await page.open({ note: VERSION_2.owasp.stored.replace('19456', '8') });
    await page.submit(VERSION_2.owasp.password);
    await status('damaged');
  });

  test('says that it keeps its costs until it is locked, and warns on leaving', async () => {
    await unlock(RELEASED.owasp);
    expect(await page.get('.new-costs', 'hidden')).toBe(true);
    await page.tab.select('[name=costs]', 'rfc9106LowMemory');
    expect(await page.isOnScreen('.new-costs')).toBe(true);
    await page.reload();
    expect(page.questions).toEqual(['beforeunload']);
  });

  test('tells lanes apart, calls neither weaker, and drops costs that it no longer has', async () => {
    await unlock({
      stored: await lock('text', 'pw', { memoryKiB: 19_456, passes: 2, parallelism: 4 }),
      password: 'pw',
    });
    expect([await costsShown(), await page.get('.chosen-costs')]).toEqual([
      '19 MiB (this note)',
      '19 MiB, 2 passes, 4 lanes',
    ]);
    await page.tab.select('[name=costs]', 'owasp');
    await page.submit('pw');
    await status('Locked in');
    expect((await page.getAll('option')).join()).not.toContain('this note');

    await page.submit('pw');
    await status('Unlocked in');
    await page.tab.evaluate(`import('./note-panel.js').then(({ propose }) =>
      propose({ name: 'calibrated', label: 'four', costs: { memoryKiB: 19456, passes: 2, parallelism: 4 } }))`);
    await page.submit('pw');
    await status('Locked in');
    expect([page.questions, (await storedCosts()).parallelism]).toEqual([[], 4]);
  });

  test('follows another tab: its new password and text, and its discarding', async () => {
    await unlock(RELEASED.owasp);
    await page.inOtherTab(
      (json) => localStorage.setItem('hashlanes-note', json),
      await lock('newer', 'changed', presets.owasp),
    );
    await status('Another tab has changed the note.');
    expect(await text()).toBe('');
    await page.submit(RELEASED.owasp.password);
    await status('Wrong password');
    await page.submit('changed');
    await status('Unlocked in');
    expect(await text()).toBe('newer');

    await page.inOtherTab(() => localStorage.clear());
    await status('Another tab has discarded the note.');
    expect([await text(), await page.get('[name=toggle]')]).toEqual(['', 'Lock']);
  });

  test('keeps text that is not saved when another tab writes', async () => {
    await unlock(RELEASED.owasp);
    await page.fill('text', 'edited');
    await page.inOtherTab(() => localStorage.clear());
    await page.submit(RELEASED.owasp.password);
    await status('left as it is');
    expect([await text(), page.questions]).toEqual([
      'edited',
      [expect.stringContaining('Another tab')],
    ]);
  });

  test("with unsaved text is told of another tab's change, and asks about its password and costs", async () => {
    const { password } = RELEASED.owasp;
    const newer = await lock('newer', 'changed', presets.rfc9106LowMemory);
    await unlock(RELEASED.owasp);
    await page.fill('text', 'edited');
    await page.inOtherTab((json) => localStorage.setItem('hashlanes-note', json), newer);
    await page.until('#note [role=alert]', 'Another tab has changed the note.');
    await page.submit(password);
    await status('left as it is');
    expect(page.questions).toEqual([
      expect.stringMatching(/Another tab.*new password.*64 MiB.*19 MiB.*cheaper to guess/s),
    ]);
    expect([await page.stored(), await text()]).toEqual([newer, 'edited']);

    page.agrees = true;
    await page.submit(password);
    await status('Locked in');
    expect(await decrypt(await page.stored(), password.normalize())).toBe('edited');
    expect(await page.get('#note [role=alert]')).toBe('');
  });

  test('does not overwrite what another tab stores while the key is derived', async () => {
    await page.open();
    page.agrees = true;
    await page.fill('text', 'kept');
    await page.fill('password', 'pw');
    await page.fill('repeat', 'pw');
    await page.tab.evaluate(() => {
      document.querySelector('[name=toggle]').click();
      localStorage.setItem('hashlanes-note', '42');
    });
    await status('Another tab wrote meanwhile');
    expect([await page.stored(), await text()]).toEqual(['42', 'kept']);
  });

  test('comes first on a narrow phone, explains its costs, and shows their whole label', async () => {
    await page.tab.setViewport({ ...PHONE, width: 360 });
    onTestFinished(() => page.tab.setViewport(PHONE));
    await page.open({ isIsolated: false, query: '?slow' });
    await page.click('[name=calibrate]');
    await status('Calibrated:');
    const { noticeTop, cardTop, spare } = await page.tab.evaluate(() => {
      const top = (selector) => document.querySelector(selector).getBoundingClientRect().top;
      const menu = document.querySelector('[name=costs]');
      const given = menu.offsetWidth;
      menu.style.width = 'max-content';
      return { noticeTop: top('#runtime'), cardTop: top('#note'), spare: given - menu.offsetWidth };
    });
    expect.soft(noticeTop).toBeGreaterThan(cardTop);
    expect.soft(spare, 'pixels beside the longest label').toBeGreaterThanOrEqual(0);
    const [beforeMenu] = (await page.get('#note', 'innerText')).split(/^Costs$/m);
    expect(beforeMenu).toMatch(/Costs are .* Calibrate finds/);
  });

  test('is not lost to a typo in the password', async () => {
    await page.open();
    await page.submit('pw', 'pw');
    await status('Write something');
    await page.fill('text', 'new');
    await page.submit('pw', '');
    await status('Repeat the password');
    await page.submit('pw', 'pq');
    await status('The two passwords differ');
    expect(await page.stored()).toBe(null);

    await unlock(RELEASED.owasp);
    await page.submit('typo');
    await status('not the password that opened the note');
    expect([await page.stored(), await page.focused()]).toEqual([RELEASED.owasp.stored, 'repeat']);
    await page.submit('changed', 'changed');
    await status('Locked in');
    expect(await decrypt(await page.stored(), 'changed')).toBe(RELEASED.owasp.text);
  });

  test('is not emptied, nor are its edits left behind, without a question', async () => {
    await unlock(RELEASED.owasp);
    expect(await page.get('.unsaved', 'hidden')).toBe(true);
    await page.fill('text', ' \n');
    expect(await page.get('.unsaved', 'hidden')).toBe(false);
    await page.submit(RELEASED.owasp.password);
    await status('left as it is');
    await page.reload();
    expect(page.questions).toEqual([expect.stringContaining('The note is empty'), 'beforeunload']);
    expect([await page.stored(), await text()]).toEqual([RELEASED.owasp.stored, '']);
  });

  test('of another tab is not overwritten unasked', async () => {
    await page.open();
    await page.tab.evaluate('localStorage["hashlanes-note"] = "42"');
    await lockCheaply('kept');
    await status('left as it is');
    expect([await page.stored(), await text()]).toEqual(['42', 'kept']);
  });

  test('with damaged costs is refused, and can be discarded', async () => {
    const note = JSON.parse(RELEASED.owasp.stored);
    await page.open({
      note: JSON.stringify({ ...note, costs: { ...note.costs, passes: 2 ** 30 }, iv: MARKUP }),
    });
    await page.submit('pw');
    await status('damaged');
    page.agrees = true;
    await page.click('[name=discard]');
    await status('Discarded.');
    expect(await page.stored()).toBe(null);
  });

  test('that is too large to store says so, and stays in the field', async () => {
    await page.open();
    await page.tab.evaluate(() => {
      // Takes all the room, so that the note need not be megabytes long.
      for (let size = 2 ** 22; size >= 64; size /= 2) {
        try {
          localStorage.setItem(size, 'x'.repeat(size));
        } catch {}
      }
    });
    await lockCheaply('long '.repeat(200));
    await status(/^The note is too large for this browser's storage/);
    expect([await page.stored(), await text()]).toEqual([null, 'long '.repeat(200)]);
  });

  test('lasts as long as the page where storage is blocked, and says so', async () => {
    await page.open({ query: '?no-storage' });
    expect(await page.get('#runtime')).toMatch(/^Mode/);
    expect(await page.isOnScreen('.blocked')).toBe(true);
    await lockCheaply('kept');
    await status('Locked in');
    await page.submit('pw');
    await status('Unlocked in');
    expect(await text()).toBe('kept');
    await page.reload();
    expect(page.questions).toEqual(['beforeunload']);
  });

  test('says why it cannot start without AES-GCM, and files are still hashed', async () => {
    await page.open({ query: '?no-aes' });
    await status('only over HTTPS');
    expect(await page.enabled('#note')).toEqual([]);
    await page.drop({ one: 1 });
    await page.status('#file', 'Hashed 1 file.');
  });

  test('cannot be locked during Calibrate, and then takes its costs', async () => {
    await page.open({ query: '?slow' });
    await page.fill('text', 'kept');
    // One step, so that calibrating cannot end between the click and the look.
    const enabled = await page.tab.evaluate(() => {
      document.querySelector('[name=calibrate]').click();
      return [...document.querySelectorAll(':is(#note, #benchmark) :enabled[name]')].map(
        ({ name }) => name,
      );
    });
    expect(enabled).toEqual(['cancel']);
    await status('Calibrated:');
    const [mebibytes, passes] = (await page.get('#note [role=status]')).match(/\d+/g).map(Number);
    await page.submit('pw', 'pw');
    await status('Locked in');
    expect(await storedCosts()).toEqual({ memoryKiB: 1024 * mebibytes, passes, parallelism: 4 });
  });
}

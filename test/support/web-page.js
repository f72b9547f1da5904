// Drives the page of examples/web as a user would, in one tab of either browser.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';

export const MARKUP = '<img src=x onerror="alert(1)">';
export const PHONE = { width: 390, height: 720 };

/** Runs before the page. The address says what kind of browser to be. */
function pretend() {
  const wishes = new URLSearchParams(location.search);
  Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 });
  if (wishes.has('slow')) {
    // On a device that seems slow, calibrating settles quickly on small costs.
    const now = performance.now.bind(performance);
    performance.now = () => 8 * now();
  }
  if (wishes.has('no-aes')) Object.defineProperty(crypto, 'subtle', { value: undefined });
  if (wishes.has('no-storage')) {
    Object.defineProperty(window, 'localStorage', {
      get() {
        throw new DOMException('The operation is insecure.', 'SecurityError');
      },
    });
  }
}

export class WebPage {
  /** The messages of the dialogs since `open`. The one before leaving is 'beforeunload'. */
  questions = [];
  /** The answer to the next `confirm`. */
  agrees = false;
  errors = [];

  /** `urls` has the server's address with and without isolation. */
  async start(browser, urls) {
    this.urls = urls;
    this.tab = await browser.newPage();
    this.tab.on('pageerror', (error) => this.errors.push(error));
    this.tab.on('dialog', (dialog) => {
      const isLeaving = dialog.type() === 'beforeunload';
      this.questions.push(isLeaving ? 'beforeunload' : dialog.message());
      return isLeaving || this.agrees ? dialog.accept() : dialog.dismiss();
    });
    await this.tab.evaluateOnNewDocument(pretend);
    await this.tab.setViewport(PHONE);
  }

  /** Loads the page afresh, with `note` in its storage or nothing. */
  async open({ note, query = '', isIsolated = true } = {}) {
    const url = isIsolated ? this.urls.isolated : this.urls.plain;
    if (this.tab.url() !== url) await this.tab.goto(url);
    await this.tab.evaluate((json) => {
      localStorage.clear();
      if (json) localStorage.setItem('hashlanes-note', json);
    }, note);
    await this.tab.goto(url + query);
    await this.#started();
    Object.assign(this, { questions: [], agrees: false });
  }

  /** Runs a function in a second tab of the same site. */
  async inOtherTab(action, ...args) {
    const other = await this.tab.browser().newPage();
    await other.goto(`${this.urls.isolated}style.css`);
    await other.evaluate(action, ...args);
    await other.close();
    await this.tab.bringToFront();
  }

  async reload() {
    await this.tab.reload();
    await this.#started();
  }

  #started() {
    return this.tab.evaluate(`import('./main.js').then(() =>
      Promise.allSettled(['note', 'file', 'benchmark'].map((id) => import('./' + id + '-panel.js'))),
    ).then(() => {})`);
  }

  get(selector, property = 'textContent') {
    return this.tab.evaluate((s, p) => document.querySelector(s)[p], selector, property);
  }

  getAll(selector, property = 'textContent') {
    const read = (s, p) => [...document.querySelectorAll(s)].map((element) => element[p]);
    return this.tab.evaluate(read, selector, property);
  }

  /** Those of the named controls that can be used. */
  enabled(card) {
    return this.getAll(
      `${card} :is(button, input, select, textarea)[name]:enabled:not([hidden])`,
      'name',
    );
  }

  focused = () => this.tab.evaluate('document.activeElement.name');
  stored = () => this.tab.evaluate('localStorage.getItem("hashlanes-note")');

  /** Waits for a text, given as a string or a pattern. */
  until(selector, text) {
    return expect.poll(() => this.get(selector), { timeout: 60_000, interval: 50 }).toMatch(text);
  }

  status(card, text) {
    return this.until(`${card} [role=status]`, text);
  }

  isOnScreen(selector) {
    return this.tab.evaluate((s) => {
      const { top, bottom, height } = document.querySelector(s).getBoundingClientRect();
      return height > 0 && top >= 0 && bottom <= window.innerHeight;
    }, selector);
  }

  isTooWide = () => this.tab.evaluate('document.documentElement.scrollWidth > innerWidth');

  /** Replaces what a field holds, as pasting would. */
  fill(name, value) {
    return this.tab.evaluate(
      (name, value) => {
        const field = document.querySelector(`[name=${name}]`);
        field.focus();
        field.value = value;
        field.dispatchEvent(new Event('input', { bubbles: true }));
      },
      name,
      value,
    );
  }

  click = (selector) => this.tab.click(selector);
  type = (text) => this.tab.keyboard.type(text);

  async press(...keys) {
    for (const key of keys) await this.tab.keyboard.press(key);
  }

  /** Enters a password, and its repetition if there is one. */
  async submit(password, repeated) {
    await this.fill('password', password);
    if (repeated !== undefined) await this.fill('repeat', repeated);
    await this.press('Enter');
  }

  /** Writes `{ name: content }` into a folder, and picks those files. */
  async pick(folder, files) {
    const paths = Object.entries(files).map(([name, content]) => {
      if (content !== undefined) writeFileSync(join(folder, name), content);
      return join(folder, name);
    });
    const picker = await this.tab.$('[name=file]');
    await picker.focus();
    await picker.uploadFile(...paths);
  }

  /** Drops `{ name: length }`, as files of zeros. */
  drop(files) {
    return this.tab.evaluate((entries) => {
      const dataTransfer = new DataTransfer();
      for (const [name, length] of entries)
        dataTransfer.items.add(new File([new Uint8Array(length)], name));
      const event = new Event('drop', { bubbles: true, cancelable: true });
      document.querySelector('h1').dispatchEvent(Object.assign(event, { dataTransfer }));
    }, Object.entries(files));
  }

  /** What the list of files shows. */
  rows() {
    return this.tab.evaluate(() =>
      [...document.querySelectorAll('.files li')].map((row) => ({
        name: row.querySelector('h3').textContent,
        facts: row.querySelector('.facts').textContent,
        verdict: row.querySelector('.verdict').textContent,
        digests: Object.fromEntries(
          [...row.querySelectorAll('dt')].map((dt) => [dt.textContent, dt.nextSibling.textContent]),
        ),
      })),
    );
  }

  /** With SCREENSHOTS naming a folder, leaves a picture there. */
  async photograph(name) {
    if (process.env.SCREENSHOTS)
      await this.tab.screenshot({
        path: join(process.env.SCREENSHOTS, `${name}.png`),
        fullPage: true,
      });
  }
}

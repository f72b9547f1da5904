import { showMessage } from './elements.js';

/** A card of the page, with its status line, progress bar and Cancel button. */
export class Panel {
  static #busy = new Set();
  #controller;

  /** Whether any card is at work. The document gets a `busychange` event as each starts and ends. */
  static get isAnyBusy() {
    return Panel.#busy.size > 0;
  }

  constructor(id) {
    this.element = document.getElementById(id);
    this.field('cancel').addEventListener('click', () => this.cancel());
    this.#setBusy(false);
  }

  get isBusy() {
    return Panel.#busy.has(this);
  }

  find(selector) {
    return this.element.querySelector(selector);
  }

  field(name) {
    return this.find(`[name="${name}"]`);
  }

  say(text, tone) {
    showMessage(this.find('[role="status"]'), text, tone);
    this.reveal(this.find('.activity'));
  }

  /** Scrolls down to a part of the card that is below the screen, unless the user has moved on. */
  reveal(part) {
    const isInUse =
      this.element.contains(document.activeElement) &&
      this.element.getBoundingClientRect().top < window.innerHeight;
    if (isInUse && part.getBoundingClientRect().top > 0) part.scrollIntoView({ block: 'nearest' });
  }

  cancel(message = 'Cancelled.') {
    this.#controller?.abort(new Error(message));
  }

  /**
   * Calls `work` with hashlanes' `{ signal, onProgress }`, and shows its error if it fails.
   * The controls marked `data-idle` are disabled meanwhile.
   */
  async run(message, work) {
    const [bar, activity] = [this.find('progress'), this.find('.activity')];
    const starter = document.activeElement;
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    const onProgress = (fraction) => {
      if (fraction !== undefined) bar.value = fraction;
    };

    // A disabled control would lose the focus. From here, one Tab reaches Cancel.
    const losesFocus = starter === document.body || this.find('[data-idle]')?.contains(starter);
    if (losesFocus) activity.focus({ preventScroll: true });
    bar.removeAttribute('value');
    this.#setBusy(true);
    this.say(message);
    try {
      await work({ signal, onProgress });
      bar.value = 1;
    } catch (error) {
      bar.value = 0;
      if (signal.aborted) this.say(signal.reason.message);
      else this.say(error.message, 'bad');
    }
    const hasFocus = activity.contains(document.activeElement);
    this.#setBusy(false);
    if (hasFocus) this.#focus(starter);
  }

  /** Gives the focus to `wanted`, or to the card's usual control if that cannot take it. */
  #focus(wanted) {
    wanted.focus({ preventScroll: true });
    if (document.activeElement !== wanted) this.find('[data-home]').focus({ preventScroll: true });
  }

  #setBusy(isBusy) {
    if (isBusy) Panel.#busy.add(this);
    else Panel.#busy.delete(this);
    this.element.classList.toggle('busy', isBusy);
    this.field('cancel').disabled = !isBusy;
    for (const control of this.element.querySelectorAll('[data-idle]')) control.disabled = isBusy;
    document.dispatchEvent(new CustomEvent('busychange', { detail: this }));
  }
}

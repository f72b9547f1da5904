/** A section of the page, with its status line, progress bar and Cancel button. */
export class Panel {
  #controller;

  constructor(id) {
    this.element = document.getElementById(id);
    this.field('cancel').addEventListener('click', () => this.#controller?.abort());
  }

  get isBusy() {
    return this.#controller !== undefined;
  }

  field(name) {
    return this.element.querySelector(`[name="${name}"]`);
  }

  say(text, tone = '') {
    Object.assign(this.element.querySelector('[role="status"]'), {
      textContent: text,
      className: tone,
    });
  }

  /** Calls `work` with hashlanes' `{ signal, onProgress }`. A later run cancels an earlier one. */
  async run(work) {
    this.#controller?.abort();
    const controller = new AbortController();
    const [bar, cancel, starter] = [
      this.element.querySelector('progress'),
      this.field('cancel'),
      document.activeElement,
    ];
    this.#controller = controller;
    cancel.disabled = false;
    bar.removeAttribute('value');
    const onProgress = (fraction) => {
      if (fraction !== undefined) bar.value = fraction;
    };

    let failure;
    await work({ signal: controller.signal, onProgress }).catch((error) => {
      failure = error;
    });
    if (this.#controller !== controller) return;
    this.#controller = undefined;
    bar.value = failure ? 0 : 1;
    if (controller.signal.aborted) this.say('Cancelled.');
    else if (failure) this.say(failure.message, 'bad');
    if (document.activeElement === cancel) starter.focus(); // A disabled button would lose the focus.
    cancel.disabled = true;
  }
}

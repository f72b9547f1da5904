// One chosen file: what is known of it, and how that looks in the list.
import { abridge, algorithmGiving } from './comparison.js';
import { element, showMessage } from './elements.js';
import { count } from './format.js';

const CHANGED = 'It has changed or cannot be read. Choose it again.';

export class FileRow {
  element = document.getElementById('file-row').content.firstElementChild.cloneNode(true);
  /** Hexadecimal, by the name of the algorithm. All are from one reading. */
  digests = {};
  /** Why the file has no digests. */
  problem;
  /** Whether the file had all the wanted digests when it was last drawn. */
  isComplete = false;
  isCancelled = false;
  #drawn;

  /** `label` tells the file from others of its name. */
  constructor(file, label, { onRetry, onRemove }) {
    this.file = file;
    this.label = label;
    this.#find('h3').textContent = label;
    this.#find('[name="retry"]').addEventListener('click', onRetry);
    this.#find('[name="remove"]').addEventListener('click', onRemove);
    this.#find('[name="retry"]').ariaLabel = `Try again: ${label}`;
    this.#find('[name="remove"]').ariaLabel = `Remove ${label}`;
  }

  get isDue() {
    return !this.isComplete && !this.problem && !this.isCancelled;
  }

  #find(selector) {
    return this.element.querySelector(selector);
  }

  /** For when a button that had the focus goes away. */
  focus() {
    this.#find('h3').focus();
  }

  /** Takes the outcome of a reading. */
  settle({ digests = {}, error }) {
    // Firefox reads a file that has changed on disk without a word. An earlier digest shows that.
    const differs = Object.entries(digests).some(
      ([name, hex]) => hex !== (this.digests[name] ?? hex),
    );
    if (differs || ['FILE_CHANGED', 'FILE_UNREADABLE'].includes(error?.code))
      this.problem = CHANGED;
    else if (error) this.problem = `It could not be hashed: ${error.message}`;
    this.digests = this.problem ? {} : digests;
  }

  /** Shows the `ticked` digests, and how the file compares with `hex` by the algorithms `tried`. */
  draw({ ticked, tried, hex }) {
    const { file, digests, problem, isCancelled } = this;
    this.isComplete = !problem && [...ticked, ...tried].every((name) => name in digests);
    const state = this.isComplete ? '' : isCancelled ? ' · Cancelled' : ' · Hashing…';
    if (problem) showMessage(this.#find('.facts'), problem, 'bad');
    else showMessage(this.#find('.facts'), count(file.size, 'byte') + state);
    this.#find('[name="retry"]').hidden = !isCancelled || this.isComplete;
    const matched = algorithmGiving(hex, digests);
    showMessage(this.#find('.verdict'), matched && `Has the ${matched} ${abridge(hex)}`, 'good');

    // Without a match, the likeliest algorithm shows what the file has instead.
    const names = [...new Set([...ticked, matched ?? tried[0]])].filter((name) => name in digests);
    // The digests are drawn only when they change, so that a selection in them lasts.
    const drawn = `${names.map((name) => digests[name])} ${matched}`;
    if (this.#drawn === drawn) return;
    this.#drawn = drawn;
    this.#find('dl').replaceChildren(
      ...names.flatMap((name) => {
        const className = name === matched ? 'matched' : '';
        return [element('dt', { className }, name), element('dd', { className }, digests[name])];
      }),
    );
  }
}

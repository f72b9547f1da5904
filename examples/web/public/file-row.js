// How one file looks in the list.
import { element, showMessage } from './elements.js';
import { count, number, rate } from './format.js';

/** A smaller file is hashed too quickly to have a rate. */
const MIN_TIMED_BYTES = 1_000_000;

function factsOf({ file, reading, isReading, isCancelled }, isComplete) {
  const size = count(file.size, 'byte');
  if (!isReading && !isComplete) return `${size} · ${isCancelled ? 'Cancelled' : 'Waiting'}`;
  if (!reading) return size;
  const { bytes, ms, names } = reading;
  const done = isReading ? `${number(bytes)} of ${size}` : size;
  const timed = bytes >= MIN_TIMED_BYTES ? `${done} at ${rate(bytes, ms)}` : done;
  return names.length > 1 ? `${timed} · ${names.length} digests in one pass` : timed;
}

export class FileRow {
  element = document.getElementById('file-row').content.firstElementChild.cloneNode(true);
  #entry;
  #drawn;

  constructor(entry, { onRetry, onRemove }) {
    this.#entry = entry;
    const name = entry.label;
    this.#find('h3').textContent = name;
    this.#find('[name="retry"]').addEventListener('click', onRetry);
    this.#find('[name="remove"]').addEventListener('click', onRemove);
    this.#find('[name="retry"]').ariaLabel = `Try again: ${name}`;
    this.#find('[name="remove"]').ariaLabel = `Remove ${name}`;
  }

  #find(selector) {
    return this.element.querySelector(selector);
  }

  /** For when a button that had the focus goes away. */
  focus() {
    this.#find('h3').focus();
  }

  drawProgress() {
    showMessage(this.#find('.facts'), factsOf(this.#entry));
  }

  /** Shows the digests of the algorithms in `shown`, and marks those in `matched`. */
  draw({ shown, matched, verdict, isComplete }) {
    const { digests, problem, isCancelled } = this.#entry;
    if (problem) showMessage(this.#find('.facts'), problem, 'bad');
    else showMessage(this.#find('.facts'), factsOf(this.#entry, isComplete));
    showMessage(this.#find('.verdict'), verdict?.text, verdict?.tone);
    this.#find('[name="retry"]').hidden = !isCancelled || isComplete;

    // The digests are drawn only when they change, so that a selection in them lasts.
    const names = [...new Set(shown)].filter((name) => name in digests);
    if (this.#drawn === `${names} ${matched}`) return;
    this.#drawn = `${names} ${matched}`;
    this.#find('dl').replaceChildren(
      ...names.flatMap((name) => {
        const className = matched.includes(name) ? 'matched' : '';
        return [element('dt', { className }, name), element('dd', { className }, digests[name])];
      }),
    );
  }
}

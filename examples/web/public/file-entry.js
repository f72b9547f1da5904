import { digestsOf } from './file-digests.js';
import { HASHES } from './hashes.js';

const CHANGED = 'It has changed or cannot be read. Choose it again.';

/** Each browser has its own errors for a file that has changed, so this asks the file. */
async function explain(error, file) {
  const firstByte = await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {});
  return !firstByte || error.code === 'FILE_CHANGED'
    ? CHANGED
    : `It could not be hashed: ${error.message}`;
}

/** One chosen file, and what is known of it. Picking the file again makes a new entry. */
export class FileEntry {
  /** Hexadecimal, by the name of the algorithm. All are of the same content. */
  digests = {};
  /** `{ bytes, ms, names }` of the latest reading. */
  reading;
  /** Why it has no digests. */
  problem;
  isCancelled = false;
  /** A file of its name was picked later, which may be this one with other content. Reading it again tells. */
  isInDoubt = false;
  #controller;

  /** `label` tells it from other files of its name. */
  constructor(file, label, problem) {
    this.file = file;
    this.label = label;
    this.problem = problem;
  }

  get isReading() {
    return this.#controller !== undefined;
  }

  lacks(names) {
    return names.some((name) => !(name in this.digests));
  }

  #fail(problem) {
    Object.assign(this, { digests: {}, reading: undefined, problem });
  }

  /** Ends the reading, if there is one. That is no failure. */
  interrupt() {
    this.#controller?.abort();
  }

  /** Ends a reading after which the file would have to be read again for these algorithms. */
  interruptUnlessGiving(names) {
    if (this.isReading && this.lacks(names.filter((name) => !this.reading.names.includes(name))))
      this.interrupt();
  }

  /** Reads the file once, for these algorithms. It rejects only if `signal` is aborted. */
  async read(wanted, { signal, onProgress }) {
    // Firefox reads a file that has changed on disk without a word. An earlier digest shows that.
    const known = Object.keys(this.digests);
    const witness = wanted.find((name) => known.includes(name)) ?? known[0];
    const names = [...new Set(wanted.concat(witness ?? []))];
    const hashes = Object.fromEntries(names.map((name) => [name, HASHES[name]]));
    const [start, earlier] = [performance.now(), this.reading];
    this.#controller = new AbortController();
    const either = AbortSignal.any([signal, this.#controller.signal]);
    const report = (fraction, bytes) => {
      this.reading = { bytes, ms: performance.now() - start, names };
      onProgress(fraction);
    };

    try {
      report(0, 0);
      const digests = await digestsOf(this.file, hashes, { signal: either, onProgress: report });
      if (witness && digests[witness] !== this.digests[witness]) this.#fail(CHANGED);
      else Object.assign(this.digests, digests);
    } catch (error) {
      this.reading = earlier;
      if (!either.aborted) this.#fail(await explain(error, this.file));
      signal.throwIfAborted();
    } finally {
      this.#controller = undefined;
    }
  }
}

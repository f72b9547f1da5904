import { allocate, EMPTY, wipe, withBytes } from '../../common/bytes.js';
import { encodeTextInto, roomForText } from '../../common/text.js';
import { type DigestWriter, GROUP_BYTES } from './digest-writer.js';

/** A view of the same bytes that has no getter of the user's on it, and whose length is fixed. */
export function privateView({ buffer, byteOffset, length }: Uint8Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset, length);
}

/**
 * Gathers separate messages into batches. Reading the next one can run the user's code, so no
 * session stays open between them, and each is copied before that code can change or detach it.
 */
export class Gatherer {
  readonly #call: string;
  readonly #writer: DigestWriter;
  readonly #lengths: Uint32Array;
  #batch = EMPTY;
  #count = 0;
  #filled = 0;

  constructor(call: string, writer: DigestWriter, total: number) {
    this.#call = call;
    this.#writer = writer;
    this.#lengths = new Uint32Array(Math.min(total, writer.batchCount));
  }

  add(message: Uint8Array): void {
    const { length } = message;
    if (length > GROUP_BYTES) {
      this.flush();
      this.#writer.writeOne(privateView(message));
    } else {
      this.#makeRoom(length);
      this.#batch.set(message, this.#filled);
      this.#keep(length);
    }
  }

  addText(text: string): void {
    const room = roomForText(text);
    if (room > GROUP_BYTES) withBytes(this.#call, 'input', text, (bytes) => this.add(bytes));
    else {
      this.#makeRoom(room);
      this.#keep(encodeTextInto(text, this.#batch, this.#filled));
    }
  }

  /** Hashes what has been gathered. */
  flush(): void {
    const messages = this.#batch.subarray(0, this.#filled);
    this.#writer.writeBatch(messages, this.#lengths.subarray(0, this.#count));
    this.#count = this.#filled = 0;
  }

  wipe(): void {
    wipe(this.#batch);
  }

  #makeRoom(length: number): void {
    if (this.#count === this.#lengths.length || this.#filled + length > GROUP_BYTES) this.flush();
    if (this.#filled + length > this.#batch.length) this.#grow(length);
  }

  /** Guesses that the rest of the batch will be like the next message. */
  #grow(length: number): void {
    const batch = this.#batch;
    const guess = this.#filled + length * (this.#lengths.length - this.#count);
    this.#batch = allocate(this.#call, Math.min(Math.max(guess, 2 * batch.length), GROUP_BYTES));
    this.#batch.set(batch);
    wipe(batch);
  }

  #keep(length: number): void {
    this.#lengths[this.#count++] = length;
    this.#filled += length;
  }
}

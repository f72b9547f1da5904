// Moves bytes from a source into a sink, reading no further ahead than the sink can take.
import { viewOf, wipe } from '../../common/bytes.js';
import { encodeText } from '../../common/text.js';
import type { HashState } from '../../hashers/state.js';
import type { Progress } from '../progress.js';
import type { Source } from '../sources/source.js';
import { hastenCollection } from './gc-hint.js';
import { isSliceOver, nextSlice, PieceSizer } from './pacer.js';

/** Where `pump` writes the bytes of a file or stream. */
export interface Sink {
  /** Takes what it can of the input, and returns how much. After 0, `drain` must come first. */
  write(input: Uint8Array): number;
  /** Resolves once there is room again. */
  drain?(): Promise<void>;
  /** Resolves once the hash has all that was written. */
  end?(): Promise<void>;
  /** Stops any work that is left, and wipes what it holds. */
  close?(): void;
}

/** Hashes on the calling thread. */
export function directSink(states: readonly HashState[]): Sink {
  return {
    write(input) {
      for (const state of states) state.update(input);
      return input.length;
    },
  };
}

/** Text is encoded in pieces, so that a long string neither blocks nor is copied whole. */
const TEXT_PIECE_LENGTH = 262_144;

const endsInHighSurrogate = (text: string) => /[\ud800-\udbff]/.test(text.slice(-1));

/** Writes chunks to a sink in pieces, letting the event loop turn between them. */
export class ChunkWriter {
  readonly #call: string;
  readonly #sink: Sink;
  readonly #progress: Progress;
  readonly #sizer = new PieceSizer();
  /** The first half of a surrogate pair, whose second may begin the next text. */
  #halfPair = '';

  constructor(call: string, sink: Sink, progress: Progress) {
    this.#call = call;
    this.#sink = sink;
    this.#progress = progress;
  }

  async write(chunk: unknown): Promise<void> {
    if (typeof chunk === 'string') return this.#writeText(chunk);
    const bytes = viewOf(this.#call, 'a chunk', chunk);
    if (this.#halfPair && bytes.length > 0) await this.#flushText();
    await this.#writeBytes(bytes);
  }

  /** Resolves once the hash has all that was written. */
  async end(): Promise<void> {
    if (this.#halfPair) await this.#flushText();
    await this.#progress.wait(() => this.#sink.end?.());
  }

  async #writeText(text: string): Promise<void> {
    for (let at = 0; at < text.length; at += TEXT_PIECE_LENGTH) {
      const piece = this.#halfPair + text.slice(at, at + TEXT_PIECE_LENGTH);
      this.#halfPair = endsInHighSurrogate(piece) ? piece.slice(-1) : '';
      await this.#writeEncoded(piece.slice(0, piece.length - this.#halfPair.length));
    }
  }

  /** A half that stays alone becomes U+FFFD, as in any text. */
  #flushText(): Promise<void> {
    const halfPair = this.#halfPair;
    this.#halfPair = '';
    return this.#writeEncoded(halfPair);
  }

  #writeEncoded(text: string): Promise<void> {
    const encoded = encodeText(text);
    return this.#writeBytes(encoded).finally(() => wipe(encoded));
  }

  async #writeBytes(chunk: Uint8Array): Promise<void> {
    const [sink, progress] = [this.#sink, this.#progress];
    const { length } = chunk;
    for (let at = 0; at < length; ) {
      if (isSliceOver()) await progress.wait(nextSlice);
      progress.throwIfAborted(); // An abort may already have wiped the sink's states.
      if (chunk.length < length)
        throw new TypeError(
          `${this.#call}: a buffer was detached or shrunk while it was being hashed`,
        );
      const taken = this.#sizer.feed(chunk.subarray(at, length), (piece) => sink.write(piece));
      at += taken;
      if (taken === 0) await progress.wait(() => sink.drain?.());
      else progress.add(taken);
    }
    hastenCollection(length);
  }
}

/** Hashes all of a source, and closes the source and the sink. After a failure, the source is cancelled. */
export async function pump(
  call: string,
  source: Source,
  sink: Sink,
  progress: Progress,
): Promise<void> {
  const writer = new ChunkWriter(call, sink, progress);
  progress.expect(source.size);
  try {
    for (;;) {
      // The first read is within the call itself. Until then, a stream may flow to other listeners.
      const { done, value } = await progress.wait(() => source.read());
      if (isSliceOver()) await progress.wait(nextSlice);
      if (done) break;
      await writer.write(value);
    }
    await writer.end();
  } catch (error) {
    // Not awaited, and its failure is not news: the caller hears of the first error.
    (async () => source.cancel(error))().catch(() => {});
    throw error;
  } finally {
    sink.close?.();
    source.close?.();
  }
}

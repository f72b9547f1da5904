import { now } from '#platform';
import { refuseExtra } from '../common/arguments.js';
import { type Bytes, viewOf, wipe } from '../common/bytes.js';
import { readCallback, readOptions, readSignal } from '../common/options.js';
import { encodeText } from '../common/text.js';
import { optionNames, toConfig } from '../hashes/config.js';
import { messageSpecOf } from '../hashes/define.js';
import { startState } from '../hashes/state.js';
import type { Hash, OptionsArgument } from '../hashes/types.js';
import { watchAbort } from '../pool/abort.js';
import { CONTROL_NAMES } from '../pool/controls.js';
import { PROGRESS_MS } from '../task/steps.js';
import { hastenCollection } from './gc-hint.js';
import { isSliceOver, nextSlice, PieceSizer } from './pacer.js';
import { PoolSink } from './pool-sink.js';
import { directSink, type Sink } from './sink.js';
import { openSource, type StreamSource } from './source.js';
import type { Source } from './types.js';

/** What `hashStream` takes besides the hash's own options. */
export interface StreamOptions {
  /** Aborting it cancels the source, and the call rejects with `signal.reason`. */
  signal?: AbortSignal | undefined;
  /**
   * Receives the bytes read so far, and their fraction of the whole: `undefined` while the size is
   * unknown, and exactly 1 at the end. If it throws, the call fails with that error.
   */
  onProgress?: ((fraction: number | undefined, bytes: number) => void) | undefined;
}

const CALL = 'hashStream';

/** Text is encoded in pieces, so that a long string neither blocks nor is copied whole. */
const TEXT_PIECE_LENGTH = 262_144;

function* textPieces(text: string): Generator<string> {
  for (let at = 0, end: number; at < text.length; at = end) {
    end = at + TEXT_PIECE_LENGTH;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++; // Not between the halves of a pair.
    yield text.slice(at, end);
  }
}

/** Moves a source's bytes into a sink, reading no further ahead than the sink can take. */
class Pump {
  private readonly source: Source;
  private readonly sink: Sink;
  private readonly options: StreamOptions;
  private readonly sizer = new PieceSizer();
  private bytes = 0;
  private reported = 0;
  private reportedAt = 0;
  /** Rejects the present wait. One long-lived promise to race against would collect every wait. */
  private interrupt: ((reason: unknown) => void) | undefined;

  constructor(source: Source, sink: Sink, options: StreamOptions) {
    this.source = source;
    this.sink = sink;
    this.options = options;
  }

  async run(): Promise<void> {
    const { source, sink } = this;
    const { signal, onProgress } = this.options;
    const unwatch = signal && watchAbort(signal, () => this.interrupt?.(signal.reason));
    try {
      for (;;) {
        // The first read is within the call itself. Until then, a stream may flow to other listeners.
        const { done, value } = await this.wait(() => source.read());
        if (isSliceOver()) await this.wait(nextSlice);
        if (done) break;
        if (typeof value === 'string') await this.writeText(value);
        else await this.write(viewOf(CALL, 'a chunk', value));
      }
      await this.wait(() => sink.end?.());
      onProgress?.(1, this.bytes);
      if (signal?.aborted) throw signal.reason;
    } catch (error) {
      // Not awaited, and its failure is not news: the caller hears of the first error.
      (async () => source.cancel(error))().catch(() => {});
      throw error;
    } finally {
      unwatch?.();
      sink.close?.();
      source.close?.();
    }
  }

  private async writeText(text: string): Promise<void> {
    for (const piece of textPieces(text)) {
      const encoded = encodeText(piece);
      await this.write(encoded).finally(() => wipe(encoded));
    }
  }

  private async write(chunk: Uint8Array): Promise<void> {
    const { length } = chunk;
    for (let at = 0; at < length; ) {
      if (isSliceOver()) await this.wait(nextSlice);
      if (chunk.length < length)
        throw new TypeError(`${CALL}: a buffer was detached or shrunk while it was being hashed`);
      const taken = this.sizer.feed(chunk.subarray(at, length), (piece) => this.sink.write(piece));
      at += taken;
      this.bytes += taken;
      if (taken === 0) await this.wait(() => this.sink.drain?.());
      if (this.reported === 0 || now() - this.reportedAt >= PROGRESS_MS) this.report();
    }
    hastenCollection(length);
  }

  private report(): void {
    const { bytes } = this;
    const { size } = this.source;
    const { onProgress } = this.options;
    if (bytes === this.reported) return;
    this.reported = bytes;
    this.reportedAt = now();
    // Node's `openAsBlob` gives too small a size for a file of 4 GiB or more.
    if (bytes !== size)
      onProgress?.(size !== undefined && bytes < size ? bytes / size : undefined, bytes);
  }

  /** Starts something and waits for it, unless or until the signal is aborted. */
  private wait<Result>(start: () => Result | PromiseLike<Result>): Result | PromiseLike<Result> {
    const { signal } = this.options;
    if (!signal) return start();
    if (signal.aborted) throw signal.reason;
    return new Promise((resolve, reject) => {
      this.interrupt = reject;
      Promise.resolve(start()).then(resolve, reject);
    });
  }
}

/**
 * Hashes a file, a stream or a large buffer, in bounded memory and without holding up the calling
 * thread. KangarooTwelve is spread over the pool's workers. A buffer is not copied first, so leave
 * it unchanged until the promise settles.
 *
 * @example
 * const digest = await hashStream(kt128, file, { signal, onProgress });
 */
export async function hashStream<Options>(
  hash: Hash<Options>,
  source: StreamSource,
  ...options: OptionsArgument<NoInfer<Options> & StreamOptions>
): Promise<Bytes>;
export async function hashStream(
  hash: unknown,
  source: unknown,
  options?: unknown,
  extra?: unknown,
): Promise<Bytes> {
  refuseExtra(CALL, extra);
  const spec = messageSpecOf(CALL, hash);
  const given = readOptions(CALL, options, [...optionNames(spec), ...CONTROL_NAMES]);
  const signal = readSignal(CALL, given.signal);
  const onProgress = readCallback<StreamOptions['onProgress']>(
    CALL,
    'onProgress',
    given.onProgress,
  );
  const state = startState(spec, toConfig(CALL, spec, given));
  try {
    const opened = openSource(CALL, source);
    const sink = spec.isTree?.(state.config.values)
      ? new PoolSink(CALL, [state], opened.isInMemory ?? false)
      : directSink([state]);
    await new Pump(opened, sink, { signal, onProgress }).run();
    return state.digest();
  } finally {
    state.wipe();
  }
}

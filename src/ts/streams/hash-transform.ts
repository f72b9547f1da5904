import type { Bytes, Input } from '../common/bytes.js';
import type { Hash, OptionsArgument } from '../hashers/types.js';
import { watchAbort } from '../pool/abort.js';
import { streamSink } from './choose-sink.js';
import { readExpected } from './expected.js';
import { readStreamOptions, type StreamOptions } from './options.js';
import { Progress } from './progress.js';
import { ChunkWriter } from './pump/pump.js';
import { type Digests, type HashTargets, Targets } from './targets.js';

/** A web `TransformStream` that passes its chunks through unchanged, and hashes them on the way. */
export interface HashTransform<Result = Bytes, Chunk extends Input = Bytes>
  extends TransformStream<Chunk, Chunk> {
  /** Resolves once all input has passed. It rejects if either side fails or is cancelled. */
  readonly digest: Promise<Result>;
}

/** Options of `hashTransform`. */
export interface TransformOptions<Expected = Input> extends StreamOptions {
  /**
   * The digest that the input must have, as bytes or hex; for an array of hashes, an array of them.
   * Otherwise the stream errors with `DIGEST_MISMATCH` in place of closing, which aborts its destination.
   * `undefined` is a `TypeError`.
   */
  expected?: Expected | undefined;
}

/**
 * Hashes what flows through a pipe. It works in `pipeThrough`, and in Node's `pipeline`.
 *
 * @example
 * const tap = hashTransform(sha256);
 * await response.body.pipeThrough(tap).pipeTo(file);
 * const digest = await tap.digest;
 */
export function hashTransform<const Hashes extends HashTargets>(
  hashes: Hashes,
  options?: TransformOptions<Hashes extends readonly unknown[] ? readonly Input[] : Input>,
): HashTransform<Digests<Hashes>>;
/**
 * Hashes what flows through a pipe, with one hash. The hash's own options, such as `key`, go in
 * `options`.
 */
export function hashTransform<Options>(
  hash: Hash<Options>,
  ...options: OptionsArgument<NoInfer<Options> & TransformOptions>
): HashTransform;
export function hashTransform(
  target: unknown,
  options?: unknown,
  extra?: unknown,
): HashTransform<unknown> {
  const call = 'hashTransform';
  const given = readStreamOptions(call, target, options, extra, ['expected']);
  const { signal } = given;
  let output!: TransformStreamDefaultController;
  const tap = new TransformStream({
    start(controller) {
      output = controller;
    },
  });
  const passer = tap.writable.getWriter();

  const targets = Targets.open(call, target, given);
  let checkDigests: ReturnType<typeof readExpected> = () => {};
  try {
    // `undefined` is refused too, or a digest that is missing from a manifest would turn the check off.
    if ('expected' in Object(options))
      checkDigests = readExpected(call, target, given.expected, targets.states);
  } catch (error) {
    targets.release();
    throw error;
  }
  const stopper = new AbortController();
  const progress = new Progress({ ...given, signal: stopper.signal });
  const sink = streamSink(call, targets, undefined);
  const hasher = new ChunkWriter(call, sink, progress);

  // Few engines tell a transformer that its stream was cancelled. A writable side of our own hears of it.
  let writable!: WritableStream;
  const digest = new Promise<Bytes | Bytes[]>((resolve, reject) => {
    let input: WritableStreamDefaultController;
    function end(): void {
      unwatch?.();
      progress.close();
      sink.close?.();
      targets.close();
    }
    function fail(cause: unknown): void {
      stopper.abort(cause);
      // Node's `pipeline` gives no cause. The signal then has an AbortError.
      const reason: unknown = stopper.signal.reason;
      end();
      reject(reason);
      output.error(reason);
      input.error(reason);
    }
    const unwatch = signal && watchAbort(signal, () => fail(signal.reason));
    writable = new WritableStream({
      start(controller) {
        input = controller;
      },
      async write(chunk) {
        try {
          await progress.wait(() => hasher.write(chunk));
          await passer.write(chunk);
        } catch (error) {
          fail(error);
          throw error;
        }
      },
      async close() {
        try {
          await hasher.end();
          progress.finish();
          const digests = targets.digests();
          checkDigests(digests);
          resolve(digests);
          end();
          await passer.close();
        } catch (error) {
          fail(error);
          throw error;
        }
      },
      abort: fail,
    });
    passer.closed.catch(fail);
    if (signal?.aborted) fail(signal.reason);
  });
  digest.catch(() => {}); // The pipe reports the same failure, so nobody need await this one.
  return Object.defineProperties(tap, {
    writable: { value: writable },
    digest: { value: digest, enumerable: true },
  }) as HashTransform;
}

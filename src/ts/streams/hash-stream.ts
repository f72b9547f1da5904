import type { Bytes } from '../common/bytes.js';
import type { Hash, Hasher, OptionsArgument } from '../hashers/types.js';
import { streamSink } from './choose-sink.js';
import { withBlob } from './files/open-files.js';
import { readStreamOptions, type StreamOptions } from './options.js';
import { Progress } from './progress.js';
import { pump } from './pump/pump.js';
import { isBlob, openSource, type StreamSource } from './sources/open-source.js';
import { type Digests, type HashTargets, Targets } from './targets.js';

/** Checks all arguments, and leaves the hashers as they were if one is refused. */
function open(
  call: string,
  [target, source, options, extra]: readonly unknown[],
  accepted?: 'hashers',
) {
  const given = readStreamOptions(call, target, options, extra);
  const targets = Targets.open(call, target, given, accepted);
  try {
    return { targets, given, source: openSource(call, source), blob: isBlob(source) && source };
  } catch (error) {
    targets.release();
    throw error;
  }
}

async function feed(
  call: string,
  { targets, source, blob, given }: ReturnType<typeof open>,
): Promise<void> {
  const progress = new Progress(given);
  const read = () => pump(call, source, streamSink(call, targets, source.size), progress);
  try {
    await (blob ? withBlob(blob, progress, read) : read());
    progress.finish();
  } finally {
    progress.close();
  }
}

/**
 * Hashes a stream, a `Response`, a `Blob` or a large buffer, in bounded memory and without holding
 * up the calling thread. BLAKE3, KangarooTwelve and ParallelHash are spread over the pool's workers.
 * A buffer is not copied first, so leave it unchanged until the promise settles. A hasher is finished
 * afterwards. For a file, `hashFile` is faster.
 *
 * @example
 * const digest = await hashStream(sha256, request, { signal, onProgress });
 * const [etag, checksum] = await hashStream([md5, crc32c], response);
 */
export function hashStream<const Hashes extends HashTargets>(
  hashes: Hashes,
  source: StreamSource,
  options?: StreamOptions,
): Promise<Digests<Hashes>>;
/**
 * Hashes a stream, a `Response`, a `Blob` or a large buffer with one hash. A string is text to
 * hash. The hash's own options, such as `key`, go in `options`.
 */
export function hashStream<Options>(
  hash: Hash<Options>,
  source: StreamSource,
  ...options: OptionsArgument<NoInfer<Options> & StreamOptions>
): Promise<Bytes>;
export async function hashStream(...args: unknown[]): Promise<unknown> {
  const call = 'hashStream';
  const opened = open(call, args);
  try {
    await feed(call, opened);
    return opened.targets.digests();
  } finally {
    opened.targets.close();
  }
}

/**
 * Feeds a source to hashers, and leaves them open. After an abort or a failed read they are all
 * usable, at the same point of the source: save them, and later go on from `bytesHashed`.
 *
 * @example
 * await updateStream(hasher, file.slice(hasher.bytesHashed), { signal });
 */
export function updateStream(
  hashers: Hasher | readonly Hasher[],
  source: StreamSource,
  options?: StreamOptions,
): Promise<void>;
export async function updateStream(...args: unknown[]): Promise<void> {
  const call = 'updateStream';
  const opened = open(call, args, 'hashers');
  try {
    await feed(call, opened);
  } finally {
    opened.targets.release();
  }
}

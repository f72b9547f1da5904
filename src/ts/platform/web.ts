import type { Bytes } from '../common/bytes.js';
import { throwUnreadable } from '../common/errors.js';
import { isFirefox } from './engine.js';
import type {
  Channel,
  FileRange,
  Hardware,
  InContext,
  OpenFile,
  Pbkdf2Request,
  PlatformHash,
  Port,
  PostedFile,
  RangeReader,
  Runner,
  TimerOptions,
  WorkerLike,
} from './types.js';
import { streamedSlicesOf } from './web/blob-slices.js';
import { subtlePbkdf2 } from './web/pbkdf2.js';

export { whyWasmIsUnavailable } from './engine.js';
export { connectWebWorker as connect, listenToWebPort as listen } from './web/worker.js';

let workerUrl: string | undefined;

/** No wait, since a background tab may get its next turn only in a second. */
export async function beforeStartingWorker(): Promise<void> {}

/** A page that is loaded again loses its workers. */
export function succeedLastPool(_retire: () => void): void {}

export function startWorker(source: string): WorkerLike {
  if (typeof Worker === 'undefined') throw new Error('this context has no Worker');
  // No timer can end that wait, since the thread stands still inside `new Worker`.
  if ('WorkerGlobalScope' in globalThis && isFirefox())
    throw new Error('Firefox sometimes hangs when a worker starts another');
  // Kept for later workers. Revoking it while one is still loading would fail that worker.
  workerUrl ??= URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  return new Worker(workerUrl, { name: 'hashlanes' });
}

export function newChannel(): Channel {
  return new MessageChannel();
}

export function parentPort(): Port {
  return globalThis as unknown as Port;
}

export function whyMemoryCannotBeShared(): string | undefined {
  if (globalThis.crossOriginIsolated === false) {
    return 'the page is not cross-origin isolated (it needs the Cross-Origin-Opener-Policy and Cross-Origin-Embedder-Policy headers)';
  }
  return typeof SharedArrayBuffer === 'undefined' ? 'there is no SharedArrayBuffer' : undefined;
}

export function hardware(): Hardware {
  const device: { hardwareConcurrency?: number; deviceMemory?: number } | undefined =
    globalThis.navigator;
  // Only Chromium tells the memory size.
  return {
    cores: device?.hardwareConcurrency || 2,
    memoryKiB: (device?.deviceMemory || 2) * 2 ** 20,
  };
}

export const memoryLimitKiB = () => Infinity;

export const memoryInUseKiB = () => 0;

export const workersThatFit = () => Infinity;

export function now(): number {
  return performance.now();
}

const scheduler = () =>
  (globalThis as { scheduler?: { postTask?(task: () => void): unknown } }).scheduler;

/**
 * A timer comes last, since it is held back to 4 ms, or to a second in a background tab.
 * `scheduler.yield` would jump the queue.
 */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    // First choice, since in Chromium a message to oneself takes a third of a millisecond.
    if (scheduler()?.postTask?.(resolve)) return;
    try {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(0);
    } catch {
      setTimeout(resolve); // jsdom has no MessageChannel, and that of Next.js middleware throws.
    }
  });
}

/**
 * In WebKit, a worker's message to itself goes by way of the page's thread, and waits while that is
 * busy. A timer does not. Set before the slice, it is due by the end of it, and so costs no time.
 */
export function prepareTurn(): () => Promise<void> {
  if (scheduler()?.postTask || !('WorkerGlobalScope' in globalThis)) return nextTurn;
  const due = new Promise<void>((resolve) => setTimeout(resolve));
  return () => due;
}

export function startTimer(ms: number, callback: () => void, _options?: TimerOptions): () => void {
  const timer = setTimeout(callback, ms);
  return () => clearTimeout(timer);
}

export const inSharedContext: InContext = (callback) => callback();

export const presentContext = () => inSharedContext;

export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  // No earlier listener can stop one on a derived signal. `AbortSignal.any` takes only real signals.
  const isReal = typeof AbortSignal === 'function' && signal instanceof AbortSignal;
  const heard = (isReal && AbortSignal.any?.([signal])) || signal;
  heard.addEventListener('abort', listener);
  return () => heard.removeEventListener('abort', listener);
}

export function platformPbkdf2(
  request: Pbkdf2Request,
  runner: Runner,
): Bytes | Promise<Bytes> | undefined {
  return runner === 'sync' ? undefined : subtlePbkdf2(request);
}

export const isFile = (_source: unknown): boolean => false;

export const holdFile = (_source: unknown) => () => {};

export function openFile(_source: unknown, _onEndless: () => void): Promise<OpenFile> {
  throw new Error('there is no file system');
}

export function readRange({ file, start, end }: FileRange, _mayBlock: boolean): RangeReader {
  const slices = streamedSlicesOf(file as Blob, start, end);
  return async () => (await slices.next().catch(throwUnreadable)).value;
}

export function canPostBlob(blob: Blob): boolean {
  try {
    return blob.size < Infinity && structuredClone(blob) instanceof Blob;
  } catch {
    return false;
  }
}

export const forWorker = (file: unknown, maxBytes: number): PostedFile | undefined =>
  typeof Blob === 'function' && file instanceof Blob && file.size <= maxBytes ? file : undefined;

export { readWholeFiles } from './web/whole-files.js';
export { streamedSlicesOf as readBlob };

export const MISREPORTS_BLOB_SIZES: boolean = false;

export const hasRevectorizer = () => false;

export const STARTS_WORKERS_SLOWLY: boolean = false;

/** Web Crypto can only hash a whole input, and not at once. */
export const platformHash = (_name: string): PlatformHash | undefined => undefined;

export function platformDigest(_name: string, _input: Uint8Array): Uint8Array {
  throw new Error('this platform has no hashes of its own');
}

import type { Channel, Hardware, Port, WorkerLike } from './types.js';

export { toModule, toSharedModule, whyWasmIsUnavailable } from './embedded-wasm.js';
export { connectWebWorker as connect, listenToWebPort as listen } from './web-worker.js';

let workerUrl: string | undefined;

/** No wait, since a background tab may get its next turn only in a second. */
export async function beforeStartingWorker(): Promise<void> {}

export function startWorker(source: string): WorkerLike {
  if (typeof Worker === 'undefined') throw new Error('this context has no Worker');
  // Kept for later workers. Revoking it while one is still loading would fail that worker.
  workerUrl ??= URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  return new Worker(workerUrl, { name: 'hashlanes' });
}

export function newChannel(): Channel {
  return new MessageChannel();
}

/** Inside a worker: the way to the thread that started it. */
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

/** A clock in milliseconds that never goes back. */
export function now(): number {
  return performance.now();
}

/**
 * Resolves once timers, messages, input and painting have had their turn. A timer would be held
 * back to 4 ms, or to a second in a background tab, and `scheduler.yield` jumps the queue.
 */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    const { scheduler } = globalThis as { scheduler?: { postTask?(task: () => void): unknown } };
    // First choice, since in Chromium a message to oneself takes a third of a millisecond.
    if (scheduler?.postTask) {
      scheduler.postTask(resolve);
    } else if (typeof MessageChannel !== 'undefined') {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(0);
    } else {
      setTimeout(resolve);
    }
  });
}

/** Starts a timer that does not keep the process alive, and returns a function that cancels it. */
export function startTimer(ms: number, callback: () => void): () => void {
  const timer = setTimeout(callback, ms);
  return () => clearTimeout(timer);
}

/** Makes a callback run in its caller's AsyncLocalStorage context, where there is such a thing. */
export function keepContext<Callback extends (fraction: number) => void>(
  callback: Callback,
): Callback {
  return callback;
}

/** Whether the stream of a `Blob` in memory copies each of its parts in one go, however large. */
export const COPIES_BLOBS_WHOLE: boolean = false;

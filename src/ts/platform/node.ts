import type { AsyncResource } from 'node:async_hooks';
import type { MessagePort, Transferable, Worker } from 'node:worker_threads';
import { messageOf } from '../common/errors.js';
import { bun, deno } from './engine.js';
import { asyncHooks, events, threads, timers } from './node/modules.js';
import type {
  Channel,
  Connection,
  InContext,
  Port,
  TimerOptions,
  WorkerEvents,
  WorkerLike,
} from './types.js';
import { connectWebWorker, listenToWebPort } from './web/worker.js';

export { whyWasmIsUnavailable } from './engine.js';
export { platformDigest, platformHash, platformPbkdf2 } from './node/crypto.js';
export { canPostBlob, holdFile, isFile, openFile, readRange } from './node/files.js';
export { hardware, memoryInUseKiB, memoryLimitKiB, workersThatFit } from './node/limits.js';
export { forWorker, readWholeFiles } from './node/whole-files.js';

// Taken now, so that a test which mocks timers later does not stop the work.
const { clearTimeout, setImmediate, setTimeout } = timers;

/** A turn of the event loop that works even if a test has mocked the timers. */
function afterMessage(callback: () => void): void {
  const { port1, port2 } = new (threads().MessageChannel)();
  port1.on('message', () => {
    port1.close();
    callback();
  });
  port2.postMessage(0);
}

/**
 * Starting the first worker holds this thread for some milliseconds, and then competes with it. A
 * burst of calls should not have to bear that as well.
 */
export async function beforeStartingWorker(): Promise<void> {
  await nextTurn();
  threads(); // Loading `worker_threads` takes as long again, so it has a turn of its own.
  await nextTurn();
}

export function succeedLastPool(retire: () => void): void {
  // On a built-in module, since Jest gives each test file a `globalThis` and a `process` of its own.
  const key = Symbol.for('hashlanes.retireLastPool');
  Reflect.get(asyncHooks, key)?.();
  Reflect.defineProperty(asyncHooks, key, { value: retire, configurable: true });
}

export function startWorker(source: string): WorkerLike {
  if (!threads().isMainThread && bun()?.semver.satisfies(process.versions.bun as string, '<1.3.14'))
    throw new Error("Bun before 1.3.14 crashes when a worker's own workers end");
  // Left alone, a busy worker's heap grows by tens of megabytes, all of it short-lived garbage.
  const resourceLimits = { maxYoungGenerationSizeMb: 2 };
  // The application's flags and preloads (NODE_OPTIONS too) would slow the worker or break it.
  return new (threads().Worker)(source, {
    eval: true,
    execArgv: [],
    env: {},
    resourceLimits,
    // A worker prints nothing, and piping its output would first set up this thread's: several milliseconds.
    stdout: true,
    stderr: true,
    name: 'hashlanes',
  });
}

export function connect(workerLike: WorkerLike, listener: WorkerEvents): Connection {
  if (!('on' in workerLike)) return connectWebWorker(workerLike, listener);
  const worker = workerLike as Worker;
  worker.on('message', listener.onMessage);
  worker.on('messageerror', (error) => listener.onFailure(messageOf(error)));
  worker.on('error', (error) => listener.onFailure(messageOf(error)));
  worker.on('exit', (code) => listener.onFailure(`it exited with code ${code}`));
  return {
    post: (message, transfer) => worker.postMessage(message, transfer as Transferable[]),
    keepAlive: (on) => (on ? worker.ref() : worker.unref()),
    terminate: async () => worker.terminate(),
  };
}

export const listen: typeof listenToWebPort = (port, onMessage, onUnreadable) => {
  if (!('on' in port)) return listenToWebPort(port, onMessage, onUnreadable);
  // Node has addEventListener too, but its first MessageEvent loads the whole of `fetch`: 100 ms.
  (port as MessagePort).on('message', onMessage).on('messageerror', onUnreadable);
};

export function newChannel(): Channel {
  return new (threads().MessageChannel)() as unknown as Channel; // Under jsdom there is no such global.
}

export function parentPort(): Port {
  return (threads().parentPort ?? globalThis) as unknown as Port;
}

export function whyMemoryCannotBeShared(): string | undefined {
  return typeof SharedArrayBuffer === 'undefined' ? 'there is no SharedArrayBuffer' : undefined;
}

/** Node's older releases take the flag too, but the builds are written for what Node 24 does with it. */
export function hasRevectorizer(): boolean {
  const flag = process.execArgv.findLast(
    (one) => /^--[\w-]*wasm.revectorize$/.test(one) && !one.includes('trace'),
  );
  const isNode = !bun() && !deno();
  return (
    isNode &&
    Number.parseInt(process.versions.node, 10) >= 24 &&
    flag !== undefined &&
    !flag.startsWith('--no')
  );
}

export function now(): number {
  // The first use of `performance` costs a new worker several milliseconds.
  return process.uptime() * 1000;
}

export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    // A mock that came before this library gives something else, and may never call back.
    if (setImmediate(resolve)?.constructor?.name !== 'Immediate') afterMessage(resolve);
  });
}

export const prepareTurn = () => nextTurn;

export function startTimer(ms: number, callback: () => void, options?: TimerOptions): () => void {
  const timer = setTimeout(callback, ms);
  if (!options?.keepsAlive) timer.unref();
  return () => clearTimeout(timer);
}

const contextOf =
  (resource: AsyncResource): InContext =>
  (callback) =>
    resource.runInAsyncScope(callback);

export const presentContext = () => contextOf(new asyncHooks.AsyncResource('hashlanes'));

/** The import's context lasts as long as the library. Unless it is said to have ended, Jest takes it for an open handle. */
function importContext(): InContext {
  const resource = new asyncHooks.AsyncResource('hashlanes');
  resource.emitDestroy();
  return contextOf(resource);
}

export const inSharedContext: InContext = /* @__PURE__ */ importContext();

export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  // `addAbortListener` needs Node 20.5.
  if (events.addAbortListener) events.addAbortListener(signal, listener);
  else signal.addEventListener('abort', listener);
  return () => signal.removeEventListener('abort', listener);
}

/** An empty worker takes about 40 ms to start. */
export const STARTS_WORKERS_SLOWLY: boolean = true;

export const MISREPORTS_BLOB_SIZES: boolean = true;

export { slicesOf as readBlob } from './web/blob-slices.js';

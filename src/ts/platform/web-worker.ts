import type { Connection, WorkerEvents, WorkerLike } from './types.js';

/** Connects to a Web Worker: in a browser, or from `createWorker` in Deno or Bun. */
export function connectWebWorker(workerLike: WorkerLike, events: WorkerEvents): Connection {
  const worker = workerLike as Worker & { ref?(): void; unref?(): void };
  worker.addEventListener('message', (event) => events.onMessage(event.data));
  worker.addEventListener('messageerror', () => events.onFailure('its message was unreadable'));
  worker.addEventListener('error', (event) => {
    event.preventDefault(); // The job's promise reports it.
    events.onFailure(
      event.message ||
        'its script did not load. Under a Content Security Policy, allow "worker-src blob:" or ' +
          'serve hashlanes/worker through createWorker',
    );
  });
  return {
    post: (message, transfer = []) => worker.postMessage(message, transfer as Transferable[]),
    keepAlive: (on) => (on ? worker.ref?.() : worker.unref?.()),
    terminate: async () => worker.terminate(),
  };
}

import type { Connection, Port, WorkerEvents, WorkerLike } from '../types.js';

export function listenToWebPort<Message>(
  port: Port,
  onMessage: (message: Message) => void,
  onUnreadable: () => void,
): void {
  const webPort = port as MessagePort;
  webPort.addEventListener('message', (event) => onMessage(event.data));
  webPort.addEventListener('messageerror', onUnreadable);
  webPort.start?.();
}

/** Connects to a Web Worker: in a browser, or from `createWorker` in Deno or Bun. */
export function connectWebWorker(workerLike: WorkerLike, events: WorkerEvents): Connection {
  const worker = workerLike as Worker & { ref?(): void; unref?(): void };
  listenToWebPort(workerLike, events.onMessage, () =>
    events.onFailure('its message was unreadable'),
  );
  worker.addEventListener('error', (event) => {
    event.preventDefault(); // The job's promise reports it.
    events.onFailure(
      event.message ||
        'its script did not load. A Content Security Policy must allow "worker-src blob:" or the ' +
          'file given to createWorker, which on an isolated page needs a Cross-Origin-Embedder-Policy header',
    );
  });
  return {
    post: (message, transfer = []) => worker.postMessage(message, transfer as Transferable[]),
    keepAlive: (on) => (on ? worker.ref?.() : worker.unref?.()),
    terminate: async () => worker.terminate(),
  };
}

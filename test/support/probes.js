import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { configure } from 'hashlanes';

/** A `createWorker` whose workers can be inspected. A change to `faults` affects later workers. */
export function probes(faults = {}) {
  const workers = [];
  const alive = () => workers.filter((worker) => worker.threadId !== -1);
  return {
    workers,
    alive,
    createWorker() {
      const worker = new Worker(new URL('probe-worker.cjs', import.meta.url), {
        workerData: faults,
      });
      workers.push(worker);
      return worker;
    },
    scan: (needles) =>
      Promise.all(
        alive().map(async (worker) => {
          const { port1, port2 } = new MessageChannel();
          worker.postMessage({ replyTo: port2, needles }, [port2]);
          const [report] = await once(port1, 'message');
          port1.close();
          return report;
        }),
      ),
  };
}

/** Configures the pool to start workers that can be inspected. */
export function useProbes(settings) {
  const probed = probes();
  configure({ ...settings, createWorker: probed.createWorker });
  return probed;
}

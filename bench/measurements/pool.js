// What the pool and its guard cost. Node only.
import * as argon2 from '../contenders/argon2.js';
import * as derivation from '../contenders/derivation.js';
import { addedMiB, noise, takeTurns } from './support.js';

/** Resolves once the job has been aborted, and rejects if it fails in any other way. */
const untilAborted = (job, signal) =>
  job.catch((error) => {
    if (error !== signal.reason) throw error;
  });

/** Logins one after the other: first alone, and then while endless streams fill the workers. */
export async function besideStreams({ caseName, threads, streams, rounds }) {
  const { configure, hashStream, kt128 } = await import('hashlanes');
  const { setTimeout } = await import('node:timers/promises');
  let waits;
  configure({ threads, onJob: ({ waitMs }) => waits.push(waitMs) });
  const login = await argon2.contenders.hashlanes(argon2.cases[caseName]);
  async function timeLogins() {
    waits = [];
    const times = [];
    let output;
    for (let round = 0; round < rounds; round++) {
      // The pause lets streams take back the worker that the last login had.
      await setTimeout(20);
      const start = performance.now();
      output = await login();
      times.push(performance.now() - start);
    }
    return { output: output.join(), times, waits };
  }

  waits = [];
  await Promise.all(Array.from({ length: 5 * threads }, login));
  const alone = await timeLogins();

  const [chunk, residentBefore] = [noise(65_536), process.memoryUsage.rss()];
  async function* endless() {
    for (;;) yield chunk;
  }
  const controller = new AbortController();
  const { signal } = controller;
  const running = Array.from({ length: streams }, () =>
    untilAborted(hashStream(kt128, endless(), { signal }), signal),
  );
  await setTimeout(1000);
  const beside = await timeLogins();
  controller.abort();
  await Promise.all(running);
  return { alone, beside, addedMiB: addedMiB(residentBefore) };
}

/** From now on, notes when each derivation on this thread starts, and when it gives its key. */
function watchDerivations() {
  const spans = [];
  const { Instance } = WebAssembly;
  WebAssembly.Instance = class {
    constructor(...args) {
      const { exports } = new Instance(...args);
      this.exports = {
        ...exports,
        kdf_init(...values) {
          spans.push({ start: performance.now() });
          exports.kdf_init(...values);
        },
        kdf_squeeze(...values) {
          const length = exports.kdf_squeeze(...values);
          spans.at(-1).end = performance.now();
          return length;
        },
      };
    }
  };
  return spans;
}

/** A job on the pool, and its known answer. That is timed inline, where the kernel can be watched. */
export async function guard({ scheme, costs, rounds }) {
  const { configure, runtimeInfo } = await import('hashlanes');
  await runtimeInfo(); // It starts a worker, so that no kernel runs here before it is watched.
  const call = await (derivation.contenders[scheme] ?? argon2.contenders).hashlanes(costs);
  const { job } = await takeTurns({ job: call }, rounds, 0);
  configure({ threads: 0 });
  const spans = watchDerivations();
  const times = [];
  for (let round = -2; round < rounds; round++) {
    await call();
    const [, check, extra] = spans.splice(0);
    if (!check || extra) throw new Error('A job is no longer one derivation and one check.');
    if (round >= 0) times.push(check.end - check.start);
  }
  return { job, check: { times } };
}

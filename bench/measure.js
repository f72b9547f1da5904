// The measurements. Each runs in a fresh Node process or a fresh page.
import * as argon2 from './suites/argon2.js';

const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

/** Each contender's time in ms in each round. They take turns, so that noise hits all alike. */
export async function warm({ caseName, names, rounds }) {
  const { Bench } = await import('tinybench');
  const results = {};
  const calls = {};
  for (const name of names) {
    const call = await argon2.contenders[name](argon2.cases[caseName]);
    if (!call) continue;
    await call();
    await call();
    results[name] = { output: toHex(await call()), times: [] };
    calls[name] = call;
  }

  for (let round = 0; round < rounds; round++) {
    const bench = new Bench({ time: 0, iterations: 1, warmup: false, throws: true });
    for (const [name, call] of Object.entries(calls)) bench.add(name, call, { async: true });
    for (const task of await bench.run()) results[task.name].times.push(task.result.latency.mean);
  }
  return results;
}

/** The time from before the import to the first result, and in Node the memory that this added. */
export async function first({ caseName, name }) {
  const residentBefore = globalThis.process?.memoryUsage.rss();
  const start = performance.now();
  const call = await argon2.contenders[name](argon2.cases[caseName]);
  if (!call) return null;
  const output = await call();
  const ms = performance.now() - start;
  const addedBytes = globalThis.process?.resourceUsage().maxRSS * 1024 - residentBefore;
  return { output: toHex(output), ms, addedMiB: addedBytes / 2 ** 20 };
}

/** Aborts jobs in mid-run: the longest wait for the rejection, and the longest stall of a timer. */
export async function responsiveness({ threads, rounds }) {
  const { argon2id, configure, presets, runtimeInfo, warmUp } = await import('hashlanes');
  configure({ threads });
  await warmUp();
  const worst = { abortMs: 0, stallMs: 0 };

  for (let round = 0; round < rounds; round++) {
    const controller = new AbortController();
    const options = { ...presets.rfc9106LowMemory, passes: 1000, signal: controller.signal };
    const pending = argon2id('password', 'saltsalt', options).catch(() => {});
    for (let tick = 0; tick < 20 + round; tick++) {
      const before = performance.now();
      await new Promise((resolve) => setTimeout(resolve));
      worst.stallMs = Math.max(worst.stallMs, performance.now() - before);
    }
    const abortedAt = performance.now();
    controller.abort();
    await pending;
    worst.abortMs = Math.max(worst.abortMs, performance.now() - abortedAt);
  }
  return { ...worst, mode: (await runtimeInfo()).mode };
}

// The measurements. Each runs in a fresh Node process or a fresh page.
import * as argon2 from './suites/argon2.js';
import * as hashes from './suites/hashes.js';

const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

/**
 * Each call's output, and its time in ms in each round. They take turns, so that noise hits all
 * alike. `time` is the least that one turn lasts.
 */
async function takeTurns(calls, rounds, time) {
  const { Bench } = await import('tinybench');
  const results = {};
  for (const [name, call] of Object.entries(calls)) {
    results[name] = { output: toHex(await call()), times: [] };
  }
  // The first two rounds are for warming up.
  for (let round = -2; round < rounds; round++) {
    const bench = new Bench({ time, iterations: 1, warmup: false, throws: true });
    for (const [name, call] of Object.entries(calls)) bench.add(name, call, { async: true });
    for (const task of await bench.run()) {
      if (round >= 0) results[task.name].times.push(task.result.latency.p50);
    }
  }
  return results;
}

/** The calls of those contenders that can run here. */
async function loadAll(contenders, names, ...args) {
  const calls = {};
  for (const name of names) {
    const call = await contenders[name](...args);
    if (call) calls[name] = call;
  }
  return calls;
}

export async function warm({ caseName, names, rounds }) {
  return takeTurns(await loadAll(argon2.contenders, names, argon2.cases[caseName]), rounds, 0);
}

function noise(length) {
  const bytes = new Uint8Array(length);
  crypto.getRandomValues(bytes.subarray(0, 65_536));
  for (let filled = 65_536; filled < length; filled *= 2) bytes.copyWithin(filled, 0, filled);
  return bytes;
}

/** Makes a short call long enough for any clock. */
const repeated = (repeats, call) => () => {
  for (let i = 1; i < repeats; i++) call();
  return call();
};

export async function throughput({ names, length, repeats, rounds }) {
  const message = noise(length);
  const calls = await loadAll(hashes.contenders, names);
  for (const [name, hash] of Object.entries(calls)) {
    calls[name] = repeated(repeats, () => hash(message));
  }
  return takeTurns(calls, rounds, 10);
}

export async function streamInMemory({ length, rounds }) {
  const { hashStream, kt128 } = await import('hashlanes');
  const message = noise(length);
  return takeTurns(
    { single: () => kt128(message), stream: () => hashStream(kt128, message) },
    rounds,
    0,
  );
}

/** Node only: the memory that hashing a file adds, and the longest that the event loop stood still. */
export async function streamFile({ path, hashName }) {
  const residentBefore = process.memoryUsage.rss();
  const { createReadStream } = await import('node:fs');
  const hashlanes = await import('hashlanes');
  let stallMs = 0;
  let last = performance.now();
  const start = last;
  const timer = setInterval(() => {
    stallMs = Math.max(stallMs, performance.now() - last);
    last = performance.now();
  }, 1);
  const file = createReadStream(path);
  if (hashlanes[hashName]) await hashlanes.hashStream(hashlanes[hashName], file);
  else await file.forEach(() => {});
  clearInterval(timer);
  return { ms: performance.now() - start, stallMs, addedMiB: addedMiB(residentBefore) };
}

function addedMiB(residentBefore) {
  return (globalThis.process?.resourceUsage().maxRSS * 1024 - residentBefore) / 2 ** 20;
}

/** The time from before the import to the first result, and in Node the memory that this added. */
export async function first({ caseName, name }) {
  const residentBefore = globalThis.process?.memoryUsage.rss();
  const start = performance.now();
  const call = await argon2.contenders[name](argon2.cases[caseName]);
  if (!call) return null;
  const output = await call();
  const ms = performance.now() - start;
  return { output: toHex(output), ms, addedMiB: addedMiB(residentBefore) };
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

/** RFSB's operations, each beside what it stands in for. */
export async function rfsb({ batchSizes, repeats, rounds }) {
  const { rfsb509, rfsb509Compress, rfsb509Update, rfsb509VerifyBatch } = await import(
    'hashlanes/research'
  );
  const blocks = noise(112 * Math.max(...batchSizes));
  const claims = Array.from({ length: blocks.length / 112 }, (_, i) => {
    const block = blocks.subarray(112 * i, 112 * i + 112);
    return { block, output: rfsb509Compress(block) };
  });
  const [{ block, output }] = claims;
  const [before, after] = [block.slice(50, 51), Uint8Array.of(~block[50])];
  const changed = block.with(50, after[0]);
  const message = noise(48_000);

  const calls = {
    update: repeated(repeats, () => rfsb509Update(output, 50, before, after)),
    recompute: repeated(repeats, () => rfsb509Compress(changed)),
    table: () => rfsb509(message),
    constantTime: () => rfsb509(message, { constantTime: true }),
  };
  const holds = (claim) => {
    const computed = rfsb509Compress(claim.block);
    for (let i = 0; i < 64; i++) if (computed[i] !== claim.output[i]) return false;
    return true;
  };
  for (const size of batchSizes) {
    const batch = claims.slice(0, size);
    calls[`batch ${size}`] = () => [+rfsb509VerifyBatch(batch)];
    calls[`each ${size}`] = () => [+batch.every(holds)];
  }
  return takeTurns(calls, rounds, 10);
}

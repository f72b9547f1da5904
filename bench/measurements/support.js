export const toHex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

/**
 * Each call's output, and its time in ms in each round. They take turns, so that noise hits all
 * alike. `time` is the least that one turn lasts. `warmUps` more rounds come first, and do not count.
 */
export async function takeTurns(calls, rounds, time, warmUps = 2) {
  const { Bench } = await import('tinybench');
  const results = {};
  for (const [name, call] of Object.entries(calls)) {
    const output = await call();
    results[name] = { output: typeof output === 'string' ? output : toHex(output), times: [] };
  }
  for (let round = -warmUps; round < rounds; round++) {
    const bench = new Bench({ time, iterations: 1, warmup: false, throws: true });
    for (const [name, call] of Object.entries(calls)) bench.add(name, call, { async: true });
    for (const task of await bench.run()) {
      if (round >= 0) results[task.name].times.push(task.result.latency.p50);
    }
  }
  return results;
}

/** The calls of those contenders that can run here. */
export async function loadAll(contenders, names, ...args) {
  const calls = {};
  for (const name of names) {
    const call = await contenders[name](...args);
    if (call) calls[name] = call;
  }
  return calls;
}

export function noise(length) {
  const bytes = new Uint8Array(length);
  crypto.getRandomValues(bytes.subarray(0, 65_536));
  for (let filled = 65_536; filled < length; filled *= 2) bytes.copyWithin(filled, 0, filled);
  return bytes;
}

/** Makes a short call long enough for any clock. */
export const repeated = (repeats, call) => () => {
  for (let i = 1; i < repeats; i++) call();
  return call();
};

export function addedMiB(residentBefore) {
  return (globalThis.process?.resourceUsage().maxRSS * 1024 - residentBefore) / 2 ** 20;
}

/** Starts a timer, and returns a function that stops it and gives the longest that it was held up. */
export function watchStalls() {
  let [stallMs, last] = [0, performance.now()];
  function tick() {
    stallMs = Math.max(stallMs, performance.now() - last);
    last = performance.now();
  }
  const timer = setInterval(tick, 1);
  return () => {
    tick();
    clearInterval(timer);
    return stallMs;
  };
}

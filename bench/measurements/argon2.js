import * as argon2 from '../contenders/argon2.js';
import { addedMiB, loadAll, repeated, takeTurns, toHex, watchStalls } from './support.js';

export const runtimeInfo = async () => (await import('hashlanes')).runtimeInfo();

export async function warm({ caseName, names, rounds }) {
  return takeTurns(await loadAll(argon2.contenders, names, argon2.cases[caseName]), rounds, 0);
}

/** The time from before the import to the first result. */
export async function first({ caseName, name }) {
  const start = performance.now();
  const call = await argon2.contenders[name](argon2.cases[caseName], argon2.importAsShipped);
  const output = await call();
  return { ms: performance.now() - start, output: toHex(output) };
}

/** Node only. */
export async function importMs({ name }) {
  const start = performance.now();
  await import(name);
  return performance.now() - start;
}

/** The time of the call that follows `warmUp`. */
export async function afterWarmUp({ caseName }) {
  await (await argon2.importAsShipped()).warmUp(argon2.cases[caseName]);
  return first({ caseName, name: 'hashlanes' });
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

/** Batches of hashes, all asked for at once. */
export async function saturated({ caseName, names, count, rounds }) {
  const calls = await loadAll(argon2.contenders, names, argon2.cases[caseName]);
  for (const [name, call] of Object.entries(calls)) {
    calls[name] = async () => (await Promise.all(Array.from({ length: count }, call)))[0];
  }
  return takeTurns(calls, rounds, 0);
}

/** Our whole login, with the reading of a stored hash. Making that starts no worker. */
async function login(costs) {
  const { formatPasswordHash, verifyPassword } = await import('hashlanes');
  const [salt, hash] = [new Uint8Array(16), new Uint8Array(32)];
  const stored = formatPasswordHash({ ...costs, variant: 'argon2id', version: 19, salt, hash });
  return () => verifyPassword(stored, 'a wrong password');
}

/** Node only: what a burst of logins does to the rest of a fresh process. */
export async function burst({ name, caseName, count }) {
  const { readFile } = await import('node:fs/promises');
  const call = await (name === 'hashlanes' ? login : argon2.contenders[name])(
    argon2.cases[caseName],
  );
  const stopWatching = watchStalls();
  let isOver = false;
  const logins = Promise.all(Array.from({ length: count }, call)).then(() => {
    isOver = true;
  });
  let readMs = 0;
  while (!isOver) {
    const start = performance.now();
    await readFile(new URL(import.meta.url));
    readMs = Math.max(readMs, performance.now() - start);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  await logins;
  return { stallMs: stopWatching(), readMs, peakMiB: addedMiB(0) };
}

/** The least job, one after the other: on the pool, and on the calling thread. */
export async function overhead({ repeats, rounds }) {
  const { argon2id, argon2idSync } = await import('hashlanes');
  const args = ['password', 'sixteen byte slt', { memoryKiB: 8, passes: 1, parallelism: 1 }];
  async function pool() {
    for (let i = 1; i < repeats; i++) await argon2id(...args);
    return argon2id(...args);
  }
  return takeTurns({ pool, sync: repeated(repeats, () => argon2idSync(...args)) }, rounds, 0);
}

/** Argon2d and Argon2i on a large memory, beside one thread's copy of as much. */
export async function bandwidth({ memoryKiB, rows, rounds }) {
  const hashlanes = await import('hashlanes');
  const [from, to] = [0, 1].map((byte) => new Uint8Array(1024 * memoryKiB).fill(byte + 1));
  const calls = { copy: () => to.set(from) ?? [] };
  for (const { name, variant, ...costs } of rows) {
    calls[name] = () => hashlanes[variant]('password', 'sixteen byte slt', { memoryKiB, ...costs });
  }
  return takeTurns(calls, rounds, 0);
}

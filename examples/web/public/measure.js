// Times keys and hashes on this device. The pool must have nothing else to do.
import { argon2id, runtimeInfo, shutdown, warmUp } from 'hashlanes';
import { MODEST_MEMORY_KIB } from './costs.js';

/** Long enough for a coarse clock, and short enough not to hold up the page. */
const MESSAGE = new Uint8Array(2 ** 21);

async function timeMs(call, signal) {
  await new Promise((resolve) => setTimeout(resolve)); // Lets the page draw, and Cancel be heard.
  signal.throwIfAborted();
  const start = performance.now();
  await call();
  return Math.max(performance.now() - start, 0.1);
}

/** The times of several runs, the shortest first. The first run may have had to warm up. */
async function timesMs(runs, call, signal) {
  const times = [];
  while (times.length < runs) times.push(await timeMs(call, signal));
  return times.sort((a, b) => a - b);
}

const derive = (costs, signal) => () => argon2id('password', 'saltsalt', { ...costs, signal });

/**
 * Scales up one pass over a modest memory. That is timed on new workers, because gigabytes would be
 * fresh from the system too, and getting them can take as long as filling them.
 */
async function estimateMs({ memoryKiB, passes, parallelism }, signal) {
  await shutdown();
  await warmUp({ memoryKiB: 8192, parallelism });
  const sample = derive({ memoryKiB: MODEST_MEMORY_KIB, passes: 1, parallelism }, signal);
  const freshMs = await timeMs(sample, signal);
  const laterMs = passes > 1 ? (passes - 1) * (await timeMs(sample, signal)) : 0;
  return ((freshMs + laterMs) * memoryKiB) / MODEST_MEMORY_KIB;
}

export async function measureKey(costs, signal) {
  const isEstimate = costs.memoryKiB > MODEST_MEMORY_KIB;
  const ms = isEstimate
    ? await estimateMs(costs, signal)
    : (await timesMs(3, derive(costs, signal), signal))[1]; // The median.
  // A lane is one thread's work, and only threads that share memory can divide a key's lanes.
  const { mode, threads } = await runtimeInfo();
  return { ms, isEstimate, threads: mode === 'threads' ? Math.min(threads, costs.parallelism) : 1 };
}

/** In megabytes a second, on this thread. */
export async function measureHash(hash, signal) {
  const [bestMs] = await timesMs(5, () => hash(MESSAGE), signal);
  return MESSAGE.length / 1000 / bestMs;
}

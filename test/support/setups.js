import * as hashlanes from 'hashlanes';
import { afterEach, beforeEach, expect } from 'vitest';
import { readyAWorker } from '../../dist/node/testing.js';

const DEFAULTS = {
  threads: 2,
  memoryBudgetKiB: 2 ** 20,
  maxQueue: 2 ** 16,
  idleTimeoutMs: 30_000,
  createWorker: null,
  onJob: null,
  simd: true,
};

export const MODES = [
  { mode: 'threads', threads: 3 },
  { mode: 'worker', threads: 1 },
  { mode: 'inline', threads: 0 },
];

export const BUILDS = [
  { build: 'SIMD', simd: true },
  { build: 'scalar', simd: false },
];

export const EVERY_BUILD_AND_MODE = BUILDS.flatMap((build) =>
  MODES.map((mode) => ({ ...build, ...mode })),
);

export const HAS_MEMORY64 = Number.parseInt(process.versions.node, 10) >= 24;

export const VARIANTS = ['argon2d', 'argon2i', 'argon2id'];

export const SALT = 'sixteen byte slt';
export const TINY = { memoryKiB: 8, passes: 1, parallelism: 1 };

/** A policy for tests: cheap hashes, and failures that do not wait. */
export const QUICK = { costs: TINY, minimumFailureMs: 0 };
/** Large enough that helpers are called in. */
export const SHARED = { memoryKiB: 16_384, passes: 2, parallelism: 4 };
/** Takes days, so only a working abort ends it. */
export const ENDLESS = { memoryKiB: 8192, passes: 2 ** 30, parallelism: 4 };

/** Gives each test of the file a pool with known settings and no workers. */
export function useFreshPool() {
  beforeEach(() => hashlanes.configure(DEFAULTS));
  afterEach(hashlanes.shutdown);
}

/** Switches to a setup, and checks that the library really is in it. */
export async function enter({ mode, threads, simd = true }, more = {}) {
  hashlanes.configure({ threads, simd, ...more });
  await readyAWorker();
  expect(await hashlanes.runtimeInfo()).toMatchObject({ mode, threads, simd });
}

/** Starts a job that runs until `abort`, which resolves once it has rejected for that reason. */
export function startEndless(costs = {}, password = 'password') {
  const controller = new AbortController();
  let onProgress;
  const begun = new Promise((resolve) => {
    onProgress = resolve;
  });
  const options = { ...ENDLESS, ...costs, signal: controller.signal, onProgress };
  const outcome = hashlanes.argon2id(password, SALT, options).catch((error) => error);
  return {
    begun,
    outcome,
    async abort() {
      const reason = new Error('enough');
      controller.abort(reason);
      expect(await outcome).toBe(reason);
    },
  };
}

export const untilIdle = () =>
  expect.poll(hashlanes.runtimeInfo, { timeout: 20_000 }).toMatchObject({ running: 0, queued: 0 });

/** What a call throws. */
export function thrownBy(call) {
  try {
    call();
  } catch (error) {
    return error;
  }
  throw new Error('the call did not throw');
}

/** What a promise rejects with. */
export const rejectionOf = (promise) =>
  promise.then(
    () => Promise.reject(new Error('the promise did not reject')),
    (error) => error,
  );
